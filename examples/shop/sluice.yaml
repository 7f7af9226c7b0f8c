# A shop's tables, each checked as it is loaded. make_history.py writes its data, and five weeks of its history.
name: shop
keep_records: 30d

tables:
  customers:
    source: data/customers.csv
    masked: [email]
    checks:
      - unique: customer_id
      - not_null: country
      - format:
          field: email
          is: email
          on_fail: warn
          description: Receipts to these addresses bounce, but the orders still count.

  orders:
    source: data/orders.csv
    checks:
      - unique: order_id
      - not_null:
          field: total
          description: Revenue is the sum of this column.
          anomaly_message_field: load_note
      - between: {field: quantity, min: 1, max: 99}
      - exists_in: {field: customer_id, table: customers}
      - aggregate: {name: Mean order value, field: total, of: mean, min: 60, max: 95}
      - row_count: {min: 500, max_change: 30%}

  payments:
    source: data/payments.csv
    checks:
      - unique: payment_id
      - exists_in: {field: order_id, table: orders}
      - accepted_values: {field: method, values: [card, transfer, wallet]}
      - between: {field: amount, exclusive_min: 0}

  events:
    source: data/events.csv
    checks:
      - unique: {field: event_id, description: A replayed event would be counted twice.}
      - not_null: {field: customer_id, coverage: 97%, description: A few visitors decline to be tracked.}
      - not_future: occurred_at

  inventory:
    source: data/inventory.csv
    checks:
      - unique: [sku, warehouse]
      - between: {field: on_hand, min: 0}
      - freshness: {field: counted_at, max_age: 26h}

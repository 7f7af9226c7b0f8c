tables:
  # Clean. One row for each order; user_id rightly repeats, so it is not checked for uniqueness.
  orders:
    source: orders.csv
    checks:
      - not_null: order_id
      - not_null: order_total
      - unique: order_id
      - accepted_values: {field: status, values: [placed, paid, shipped]}

  # A producer retried and sent three events twice. Counting them would be wrong, so this closes the gate.
  events:
    source: events.csv
    checks:
      - not_null: event_id
      - unique: {field: event_id, description: A replayed event would be counted twice.}

  # Sensors drop out. A gap is worth a warning, and is never filled with zero: 0 would be a reading.
  telemetry:
    source: telemetry.csv
    checks:
      - unique: [sensor_id, read_at]
      - not_null: {field: reading, on_fail: warn, description: "A gap is not a zero, so it stays a gap."}

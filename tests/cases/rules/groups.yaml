- name: a count must hold in each group, and a missing value is one
  columns: {country: text, paid: boolean}
  rows: [[DE, true], [DE, true], [DE, false], [FR, true], [null, true], [US, false], [US, false]]
  checks: |
    - row_count: {min: 2, group_by: country}
    - row_count: {min: 1, max: 3, group_by: country}
    - row_count: {min: 2, group_by: country, filter: paid}
    - row_count: {max: 1, group_by: [country, paid]}
    - row_count: {min: 1, group_by: country, filter: country = 'JP'}
    - row_count: {max: 1, group_by: country, filter: country = 'JP'}
  expect:
    - status: failed
      groups: 4
      failed_groups: 2
      message: "2 of 4 groups of country fail: for <missing>, the row count is 1, not at least 2; for FR, the row count is 1, not at least 2"
      worst_groups:
        - {group: {country: null}, observed: 1, message: "the row count is 1, not at least 2"}
        - {group: {country: FR}, observed: 1, message: "the row count is 1, not at least 2"}
    - {status: passed, groups: 4, failed_groups: 0}
    - {groups: 3, failed_groups: 2}
    - {groups: 5, failed_groups: 2}
    - {status: failed, groups: 0, message: "no record makes a group of country (applied to records where country = 'JP')"}
    - {status: no_rows, groups: 0}

- name: a tolerance is for each group
  columns: {partner: text, email: text}
  rows: [[big, a], [big, b], [big, c], [big, d], [big, e], [big, f], [big, g], [big, null], [small, h], [small, null]]
  checks: |
    - not_null: {field: email, coverage: 75%}
    - not_null: {field: email, coverage: 75%, group_by: partner}
    - not_null: {field: email, max_failed_rows: 1, group_by: partner}
    - not_null: {field: email, group_by: partner}
  expect:
    - {status: passed}
    - status: failed
      failed_rows: 2
      asserted_rows: 10
      groups: 2
      failed_groups: 1
      rows: [10]
      message: "email has no value in 2 of 10 asserted records. 1 of 2 groups of partner fails: for small, 1 of 2 records failed"
    - {status: passed, failed_rows: 2, failed_groups: 0}
    - {status: failed, failed_rows: 2, failed_groups: 2}

- name: figures of each group, the worst first
  columns: {shop: integer, amount: decimal, weight: float}
  rows: [[1, "10.00", 0.1], [1, "20.50", 0.2], [2, "100.00", 1.5], [3, null, 0.25], [3, null, null], [10, "40.00", 3]]
  checks: |
    - aggregate: {field: amount, of: sum, max: 35, group_by: shop}
    - aggregate: {field: weight, of: mean, min: 0.15, group_by: shop}
    - aggregate: {field: weight, of: max, max: 1, group_by: shop}
    - aggregate: {field: amount, of: stddev, max: 8, group_by: shop}
    - aggregate: {field: weight, of: missing_share, min: 0%, max: 10%, group_by: shop}
  expect:
    - groups: 4
      failed_groups: 3
      message: "3 of 4 groups of shop fail: for 3, the sum of amount cannot be computed from 0 values; for 2, the sum of amount is 100, not at most 35; for 10, the sum of amount is 40, not at most 35"
    - {status: passed, groups: 4}
    - {failed_groups: 2, message: "2 of 4 groups of shop fail: for 10, the max of weight is 3, not at most 1; for 2, the max of weight is 1.5, not at most 1"}
    - {failed_groups: 3}
    - {failed_groups: 1, message: "1 of 4 groups of shop fails: for 3, the missing share of weight is 50% (1 of 2 records), not between 0% and 10%"}

- name: keys clash only within a group
  columns: {account: text, line: integer}
  rows: [[a, 1], [b, 1], [a, 2], [a, 1], [null, 1], [null, 1], [c, null], [c, null], [a, 1]]
  checks: |
    - unique: {field: line, group_by: account}
    - unique: {field: line, group_by: account, nulls: skip_any}
    - unique: {field: line, group_by: account, max_failed_rows: 1}
    - distinct_count: {field: line, min: 1, max: 1, group_by: account}
  expect:
    - {failed_rows: 4, groups: 4, failed_groups: 3}
    - {failed_rows: 3, groups: 4, failed_groups: 2, missing_rows: 2}
    - {status: failed, failed_groups: 1}
    - message: "2 of 4 groups of account fail: for a, line has 2 distinct values, not 1; for c, line has 0 distinct values, not 1"

- name: freshness and required values in each group
  columns: {feed: text, at: timestamp, kind: text}
  rows:
    - [a, "2026-12-31T23:00:00Z", x]
    - [a, "2026-12-01T00:00:00Z", y]
    - [b, "2026-12-31T12:00:00Z", x]
    - [b, "2999-01-01T00:00:00Z", x]
  checks: |
    - freshness: {field: at, max_age: 2h, group_by: feed}
    - required_values: {field: kind, values: [x, y], group_by: feed}
  expect:
    - message: "1 of 2 groups of feed fails: for b, the newest at is 12h old, more than 2h"
    - message: "1 of 2 groups of feed fails: for b, kind lacks 1 of 2 required values: y"

- name: a listed group must have rows
  columns: {country: text, id: integer}
  rows: [[DE, 1], [DE, 2], [XX, 9]]
  other: {columns: {code: text, id: integer}, rows: [[DE, 1], [FR, 2], [FR, 3], [null, 4]]}
  checks: |
    - row_count: {max: 10, group_by: country, groups_from: other.code}
    - not_null: {field: id, group_by: country, groups_from: other.code}
    - exists_in: {field: id, table: other, coverage: 50%, group_by: country, groups_from: other.code}
    - exists_in: {field: id, table: other, coverage: 50%, group_by: country}
  expect:
    - {groups: 3, failed_groups: 1, message: "1 of 3 groups of country fails: for FR, no record is there, though other lists it"}
    - {status: failed, failed_rows: 0, groups: 3, failed_groups: 1}
    - {failed_rows: 1, groups: 3, failed_groups: 2}
    - {status: failed, failed_rows: 1, groups: 2, failed_groups: 1}

- name: errors of one key do not cancel those of another
  columns: {id: integer, total: decimal}
  rows: [[1, "15.00"], [2, "5.00"], [3, "7.50"], [4, "0.00"], [5, "2.00"]]
  other:
    columns: {order_id: integer, amount: decimal, void: boolean}
    rows: [[1, "10.00", false], [2, "4.00", false], [2, "6.00", true], [3, "7.00", false], [3, "0.50", false], [6, "2.00", false]]
  checks: |
    - reconcile: {of: sum, field: total, table: other, to: amount}
    - reconcile: {of: sum, field: total, table: other, to: amount, by: id, to_by: order_id}
    - reconcile: {of: sum, field: total, table: other, to: amount, by: id, to_by: order_id, tolerance: 2}
    - reconcile: {of: sum, field: total, table: other, to: amount, group_by: id, to_by: order_id, tolerance: 2, to_filter: NOT void}
    - reconcile: {of: count, table: other, by: id, to_by: order_id}
  expect:
    - {status: passed}
    - groups: 6
      failed_groups: 4
      message: "4 of 6 groups of id fail: for 1, the sum of total is 15, but 10 in other.amount; for 2, the sum of total is 5, but 10 in other.amount; for 5, the sum of total is 2, but 0 in other.amount (other has no such key); for 6, the sum of total is 0, but 2 in other.amount (data has no such key)"
    - {failed_groups: 2}
    - {failed_groups: 1}
    - {groups: 6, failed_groups: 5}

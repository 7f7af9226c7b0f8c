- name: a missing key is not asserted
  columns: {user_id: integer}
  rows: [[1], [null], [8]]
  other: {columns: {id: integer}, rows: [[1], [1], [null]]}
  checks: |
    - exists_in: {field: user_id, table: other, to: id}
    - not_exists_in: {field: user_id, table: other, to: id}
  expect:
    - {failed_rows: 1, asserted_rows: 2, missing_rows: 1, rows: [3], message: user_id does not exist in other.id in 1 of 2 asserted records}
    - {failed_rows: 1, asserted_rows: 2, rows: [1]}

- name: composite keys, a filter, and the table itself
  columns: {id: integer, parent: integer, region: text}
  rows: [[1, null, EU], [2, 1, eu], [3, 9, US], [3, 9, US]]
  other: {columns: {id: integer, region: text}, rows: [[1, EU], [2, EU], [4, US]]}
  checks: |
    - exists_in: {fields: [id, region], table: other}
    - exists_in: {field: id, table: other, filter: region <> 'US'}
    - exists_in: {field: parent, table: data, to: id}
  expect: [{failed_rows: 3, rows: [2, 3, 4]}, {status: passed, asserted_rows: 2}, {failed_rows: 2, asserted_rows: 3}]

- name: reconcile
  columns: {total: decimal}
  rows: [["100.00"], ["0.25"], [null]]
  other: {columns: {paid: decimal}, rows: [["100.00"], ["0.50"]]}
  checks: |
    - reconcile: {of: count, table: other}
    - reconcile: {of: count, field: total, table: other, to: paid}
    - reconcile: {of: sum, field: total, table: other, to: paid}
    - reconcile: {of: sum, field: total, table: other, to: paid, tolerance: 0.25}
    - reconcile: {of: sum, field: total, table: other, to: paid, tolerance: 0.2%}
  expect:
    - {status: failed, observed: 3, message: "the row count is 3, but 2 in other"}
    - {status: passed}
    - {message: "the sum of total is 100.25, but 100.5 in other.paid"}
    - {status: passed}
    - {status: failed}

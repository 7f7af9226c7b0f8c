- name: to_filter chooses the rows that are looked in
  columns: {user_id: integer}
  rows: [[1], [2], [3], [4], [null]]
  other: {columns: {id: integer, is_current: boolean}, rows: [[1, true], [1, false], [2, false], [3, null]]}
  checks: |
    - exists_in: {field: user_id, table: other, to: id, to_filter: is_current}
    - not_exists_in: {field: user_id, table: other, to: id, to_filter: NOT is_current}
    - not_exists_in: {field: user_id, table: other, to: id, to_filter: id > 5}
  expect:
    - {rows: [2, 3, 4], message: user_id does not exist in other.id in 3 of 4 asserted records (compared with records where is_current)}
    - {failed_rows: 2, rows: [1, 2]}
    - {status: passed}

- name: a row that to_filter cannot read helps neither rule
  columns: {id: integer}
  rows: [[1], [2], [3]]
  other: {columns: {id: integer, parts: integer}, rows: [[1, 1], [2, 0], [3, 100]]}
  checks: |
    - exists_in: {field: id, table: other, to_filter: 10 / parts > 1}
    - not_exists_in: {field: id, table: other, to_filter: 10 / parts > 1}
  expect: [{failed_rows: 2, rows: [2, 3]}, {failed_rows: 2, rows: [1, 2]}]

- name: a to_filter that misses only by case
  columns: {id: integer}
  rows: [[1], [2]]
  other: {columns: {id: integer, state: text}, rows: [[1, Blocked], [2, open]]}
  checks: |
    - not_exists_in: {field: id, table: other, to_filter: state = 'blocked'}
    - not_exists_in: {field: id, table: other, to_filter: state = 'blocked', require_rows: false}
    - not_exists_in: {field: id, table: other, to_filter: state = 'lost'}
  expect:
    - {status: failed, message: "the to_filter state = 'blocked' selects no record, but would select 1 if case and surrounding space were ignored"}
    - {status: passed}
    - {status: passed}

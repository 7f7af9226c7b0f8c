- name: the three figures, and which rows fail
  columns: {k: text}
  rows: [[a], [a], [a], [b], [b], [c], [null], [null]]
  checks: |
    - unique: k
    - unique: {field: k, keep: last}
    - unique: {field: k, keep: none}
    - unique: {field: k, nulls: skip_any}
    - distinct_count: {field: k, min: 3, max: 3}
  expect:
    - {failed_rows: 4, duplicate_count: 4, rows_in_clashes: 7, duplicated_values: 3, rows: [2, 3, 5, 8], message: k is not unique in 4 of 8 asserted records}
    - {failed_rows: 4, rows: [1, 2, 4, 7]}
    - {failed_rows: 7, duplicate_count: 4, rows: [1, 2, 3, 4, 5, 7, 8]}
    - {failed_rows: 3, asserted_rows: 6, missing_rows: 2}
    - {status: passed, observed: 3}

- name: parts do not run together
  columns: {a: text, b: text}
  rows: [["4", "56"], ["45", "6"], [a-, b], [a, -b], [null, "9"], ["", "9"]]
  checks: "- unique: [a, b]"
  expect: [{status: passed, duplicate_count: 0}]

- name: missing parts
  columns: {a: integer, b: integer}
  rows: [[7, null], [7, null], [null, null], [null, null]]
  checks: |
    - unique: [a, b]
    - unique: {fields: [a, b], nulls: skip_all}
    - unique: {fields: [a, b], nulls: skip_any}
  expect: [{duplicate_count: 2}, {duplicate_count: 1, asserted_rows: 2}, {duplicate_count: 0, status: no_rows}]

- name: text compares as written
  columns: {sku: text}
  rows: [["0042"], ["042"], ["42"], [a], [A], ["a "], ["é"], ["e\u0301"]]
  checks: |
    - unique: sku
    - accepted_values: {field: sku, values: [0042], filter: "sku LIKE '%42'"}
  expect: [{status: passed}, {failed_rows: 2, asserted_rows: 3}]

- name: zeros are one key, and NaN is missing
  except: [csv]
  columns: {x: float}
  rows: [[0.0], [-0.0], [.nan], [null], [1.5]]
  checks: "- unique: x"
  expect: [{duplicate_count: 2, duplicated_values: 2}]

- name: order_by picks the row that is kept
  columns: {id: integer, version: integer, kind: text}
  rows: [[1, 9, a], [1, 10, a], [1, null, a], [1, 2, a], [2, 1, b], [2, 1, a]]
  checks: |
    - unique: {field: id, order_by: version}
    - unique: {field: id, order_by: version, keep: last}
    - unique: {field: id, filter: kind = 'a'}
  expect: [{failed_rows: 4, rows: [1, 2, 3, 6]}, {failed_rows: 4, rows: [1, 3, 4, 5]}, {failed_rows: 3, asserted_rows: 5}]

- name: typed keys
  columns: {d: date, t: timestamp, n: decimal, b: boolean}
  rows: [[2024-01-01, 2024-01-01T09:00:00+09:00, "1.5", true], [2024-01-01, 2024-01-01T00:00:00Z, "1.50", true], [2024-01-02, 2024-01-01T00:00:01Z, "15", false]]
  options: "types: {t: timestamp, n: number}"
  checks: |
    - unique: d
    - unique: t
    - unique: n
    - unique: [d, t, n, b]
  expect: [{failed_rows: 1}, {failed_rows: 1}, {failed_rows: 1}, {failed_rows: 1}]

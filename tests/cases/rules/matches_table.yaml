# A CSV file also has a column of row numbers, so rows with one key stand in the same place in both tables.
- name: added, removed, changed and unchanged
  columns: {id: integer, note: text, total: decimal, paid: boolean}
  rows: [[1, a, "1.50", true], [2, b, "2.00", true], [3, null, null, null], [4, d, null, false], [6, f, "6.00", true]]
  other:
    columns: {id: integer, note: text, total: decimal, paid: boolean}
    rows: [[1, a, "1.50", true], [2, B, "2.01", true], [3, null, null, null], [4, d, "0.00", false], [5, e, "5.00", true]]
  checks: |
    - matches_table: {table: other, key: id}
    - matches_table: {table: other, key: id, tolerance: 0.01}
    - matches_table: {table: other, key: id, ignore: [NOTE, total]}
    - matches_table: {table: other, key: id, filter: "id IN (1, 3)"}
    - matches_table: {table: data, key: id}
  expect:
    - added: 1
      removed: 1
      changed: 2
      unchanged: 2
      repeated_keys: 0
      failed_rows: 4
      changed_columns: {note: 1, total: 2}
      rows: [2, 4, 5, 5]
      highlight: [[note, total], [total], [id], [id]]
      message: "the table differs from other: 1 added, 1 removed, 2 changed (note in 1, total in 2) and 2 unchanged"
    - {changed: 2, changed_columns: {note: 1, total: 1}}
    - {status: failed, added: 1, removed: 1, changed: 0, unchanged: 4}
    - {status: passed, added: 0, removed: 0, unchanged: 2}
    - {status: passed, unchanged: 5}

- name: missing equals missing in a key, and an empty text is not missing
  columns: {region: text, id: integer, note: text}
  rows: [[null, null, a], [EU, null, ""], [null, 1, c], ["", 1, d]]
  other:
    columns: {region: text, id: integer, note: text}
    rows: [[null, null, a], [EU, null, null], [null, 1, c], [EU, 1, d]]
  checks: |
    - matches_table: {table: other, key: [region, id]}
  expect: [{added: 1, removed: 1, changed: 1, unchanged: 2, repeated_keys: 0}]

- name: a repeated key fails, though both tables are the same
  columns: {id: integer, note: text}
  rows: [[1, a], [2, b], [2, b], [3, c], [4, d], [4, d]]
  other: {columns: {id: integer, note: text}, rows: [[1, a], [2, b], [2, b], [3, c], [3, c], [5, e]]}
  checks: |
    - matches_table: {table: other, key: id, filter: id < 3}
    - matches_table: {table: other, key: id}
  expect:
    - status: failed
      message: "the table differs from other: 0 added, 0 removed, 0 changed and 1 unchanged; 1 key is repeated (applied to records where id < 3)"
    - {added: 0, removed: 1, changed: 0, unchanged: 1, repeated_keys: 3, failed_rows: 10}

- name: a column that one table lacks
  columns: {id: integer, Note: text, fresh: integer}
  rows: [[1, a, 1]]
  other: {columns: {stale: integer, note: text, ID: integer}, rows: [[1, a, 1]]}
  checks: |
    - matches_table: {table: other, key: id}
    - matches_table: {table: other, key: id, ignore: fresh}
    - matches_table: {table: other, key: id, ignore: [fresh, stale]}
  expect:
    - message: "the table differs from other: 0 added, 0 removed, 0 changed and 1 unchanged; other lacks fresh; only other has stale"
    - {status: failed, failed_rows: 0}
    - {status: passed, unchanged: 1}

- name: large numbers, floats and times
  columns: {id: integer, n: integer, x: float, at: timestamp, day: date}
  rows:
    - [1, 9007199254740993, 0.5, "2026-01-01T10:00:00Z", 2026-01-01]
    - [2, -9223372036854775807, 1.25, "2026-01-01T10:00:00.000001Z", 2026-01-02]
  other:
    columns: {id: integer, n: integer, x: float, at: timestamp, day: date}
    rows:
      - [1, 9007199254740992, 0.75, "2026-01-01T10:00:00Z", 2026-01-01]
      - [2, 9223372036854775807, 1.75, "2026-01-01T10:00:00Z", 2026-01-03]
  checks: |
    - matches_table: {table: other, key: id}
    - matches_table: {table: other, key: id, tolerance: 0.25}
    - matches_table: {table: other, key: id, tolerance: 1}
  expect:
    - {changed_columns: {n: 2, x: 2, at: 1, day: 1}}
    - {changed_columns: {n: 2, x: 1, at: 1, day: 1}}
    - {changed: 1, changed_columns: {n: 1, at: 1, day: 1}}

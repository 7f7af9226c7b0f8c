- name: equal floats are one group, and NaN is in the missing one
  except: [csv, jsonl, sqlite]
  columns: {x: float, s: float32, v: integer}
  rows: [[0.0, 0.1, 1], [-0.0, 0.1, null], [.nan, 0.5, null], [null, 0.5, null], [2.5, null, 1]]
  checks: |
    - not_null: {field: v, coverage: 60%, group_by: x}
    - row_count: {max: 1, group_by: s}
  expect:
    - groups: 3
      worst_groups:
        - {group: {x: null}, asserted_rows: 2, failed_rows: 2, message: 2 of 2 records failed}
        - {group: {x: 0}, asserted_rows: 2, failed_rows: 1, message: 1 of 2 records failed}
    - groups: 3
      worst_groups:
        - {group: {s: 0.1}, observed: 2, message: "the row count is 2, not at most 1"}
        - {group: {s: 0.5}, observed: 2, message: "the row count is 2, not at most 1"}

- name: an integer key meets only the float that equals it
  except: [csv, jsonl]
  columns: {k: integer}
  rows: [[1], [9007199254740992], [9007199254740993], [null]]
  other:
    columns: {k: float}
    rows: [[1.0], [9007199254740992.0], [0.5], [null]]
  checks: |
    - reconcile: {of: count, table: other, by: k}
  expect:
    - groups: 5
      worst_groups:
        - {group: {k: 0.5}, observed: 0, expected: 1, message: "the row count is 0, but 1 in other (data has no such key)"}
        - {group: {k: 9007199254740993}, observed: 1, expected: 0, message: "the row count is 1, but 0 in other (other has no such key)"}

- name: an integer key meets a decimal one, and an instant a time with no offset
  except: [csv]
  columns: {k: integer, at: timestamp, ok: boolean}
  rows: [[1, "2024-01-01T10:00:00Z", true], [2, "2024-01-01T11:00:00Z", false]]
  other:
    columns: {k: decimal, at: local, ok: boolean}
    rows: [["1.00", "2024-01-01T10:00:00", true], ["2.50", "2024-01-01T11:00:00", true]]
  checks: |
    - reconcile: {of: count, table: other, by: k}
    - reconcile: {of: count, table: other, by: at}
    - reconcile: {of: count, table: other, by: [at, ok]}
  expect:
    - {groups: 3, failed_groups: 2}
    - {groups: 2, failed_groups: 0}
    - {groups: 3, failed_groups: 2}

- name: each group's floats are summed exactly
  except: [csv, jsonl]
  columns: {g: text, x: float}
  rows: [[a, 1.0e+300], [a, 1.0], [a, -1.0e+300], [b, 0.0], [c, .inf], [c, 1.0]]
  checks: |
    - aggregate: {field: x, of: sum, min: 1, max: 1, group_by: g}
    - aggregate: {field: x, of: median, min: 1, max: 1, group_by: g}
  expect:
    - {groups: 3, failed_groups: 2}
    - {groups: 3, failed_groups: 2}

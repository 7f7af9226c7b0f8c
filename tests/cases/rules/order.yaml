- name: gaps between integers
  columns: {n: integer}
  rows: [[6], [1], [2], [2], [5], [null], [5], [10], [-1]]
  checks: |
    - no_gaps: n
    - no_gaps: {field: n, filter: n BETWEEN 1 AND 2}
    - no_gaps: {field: n, coverage: 50%}
  expect:
    - {failed_rows: 4, asserted_rows: 8, missing_rows: 1, gaps: 3, missing_values: 6, off_step_values: 0, rows: [2, 5, 7, 8], message: n follows a gap in 4 of 8 asserted records}
    - {status: passed, gaps: 0, asserted_rows: 3}
    - {status: passed, failed_rows: 4}

- name: a value off the step
  columns: {n: integer}
  rows: [[0], [10], [15], [20], [30], [55]]
  checks: "- no_gaps: {field: n, step: 10}"
  expect: [{failed_rows: 3, gaps: 1, missing_values: 2, off_step_values: 3, rows: [3, 4, 6]}]

- name: integers that no double tells apart
  columns: {n: integer}
  rows: [[9007199254740993], [9007199254740992], [9007199254740995], [9007199254740991], [-9223372036854775808]]
  checks: |
    - no_gaps: n
    - no_gaps: {field: n, filter: n > 0}
  expect: [{failed_rows: 2, missing_values: 9232379236109516799}, {failed_rows: 1, missing_values: 1, rows: [3]}]

- name: a fraction is no integer
  columns: {n: decimal}
  rows: [["1.00"], ["2.00"], ["2.50"], ["3.00"], ["5.00"]]
  checks: "- no_gaps: n"
  expect: [{failed_rows: 2, asserted_rows: 5, gaps: 1, missing_values: 1, rows: [3, 5]}]

- name: days and weeks
  columns: {day: date}
  rows: [[2024-02-28], [2024-02-29], [2024-03-01], [2024-03-06], [2024-03-13]]
  checks: |
    - no_gaps: day
    - no_gaps: {field: day, step: 7d, filter: "day >= '2024-03-06' OR day = '2024-02-28'"}
  expect: [{failed_rows: 2, gaps: 2, missing_values: 10}, {status: passed, asserted_rows: 3}]

- name: a month's last day stands for those that it lacks
  columns: {day: date, kind: text}
  rows:
    - [2025-12-31, ends]
    - [2026-01-31, ends]
    - [2026-02-28, ends]
    - [2026-03-31, ends]
    - [2026-01-01, skips]
    - [2026-04-01, skips]
    - [2026-01-15, slips]
    - [2026-02-16, slips]
  checks: "- no_gaps: {field: day, step: 1 month, group_by: kind}"
  expect: [{failed_rows: 2, gaps: 1, missing_values: 2, off_step_values: 1, groups: 3, failed_groups: 2, rows: [6, 8]}]

- name: a day is the table's own, and an hour is an hour
  columns: {at: timestamp}
  rows: [["2026-03-27T23:00:00Z"], ["2026-03-28T23:00:00Z"], ["2026-03-29T22:00:00Z"]]
  options: "timezone: Europe/Berlin"
  checks: |
    - no_gaps: at
    - no_gaps: {field: at, step: 1h}
  expect: [{status: passed}, {failed_rows: 2, missing_values: 45, off_step_values: 0}]

- name: input order
  columns: {v: integer, g: text}
  rows: [[9, a], [10, b], [10, a], [null, a], [2, b], [11, a]]
  except: [sqlite, postgres, duckdb, spark]
  checks: |
    - sorted: v
    - sorted: {field: v, strict: true}
    - sorted: {field: v, order: descending}
    - sorted: {field: v, group_by: g}
    - sorted: {field: v, filter: v > 2}
  expect:
    - {failed_rows: 1, asserted_rows: 5, missing_rows: 1, rows: [5], highlight: [[v]], message: v is not in ascending order in 1 of 5 asserted records}
    - {failed_rows: 2, rows: [3, 5]}
    - {failed_rows: 2, rows: [2, 6]}
    - {failed_rows: 1, groups: 2, failed_groups: 1}
    - {status: passed}

- name: rows that tie in order_by are taken in the order of their values
  columns: {at: integer, v: float}
  rows: [[2, 3.5], [1, 5.5], [1, 1.5], [null, 0.5], [3, 3.5]]
  checks: |
    - sorted: {field: v, order_by: at}
    - sorted: {field: v, order_by: at, strict: true}
    - sorted: {field: v, order_by: at, order: descending}
  expect:
    - {failed_rows: 1, missing_rows: 1, rows: [1], message: v is not in ascending order by at in 1 of 4 asserted records}
    - {failed_rows: 2, rows: [1, 5]}
    - {failed_rows: 1, rows: [1]}

- name: text that spells numbers compares as numbers
  columns: {at: integer, v: text}
  rows: [[1, "9"], [2, "10"], [3, "10.000000000000000000001"], [4, "10.0"]]
  except: [duckdb, spark]
  checks: "- sorted: {field: v, order_by: at}"
  expect: [{failed_rows: 1, rows: [4]}]

- name: declared text compares by code point
  columns: {at: integer, v: text}
  rows: [[1, "10"], [2, "9"], [3, Zebra crossing], [4, apple tree 2], [5, apple tree 1]]
  options: "types: {v: text}"
  checks: "- sorted: {field: v, order_by: at}"
  expect: [{failed_rows: 1, rows: [5]}]

- name: what cannot be read or compared fails
  columns: {at: integer, v: text}
  rows: [[1, "1"], [2, "2"], [3, "1,5"], [4, oops]]
  except: [duckdb, spark]
  checks: |
    - sorted: {field: v, order_by: at}
    - no_gaps: v
    - no_overlap: {from: at, to: v}
  expect:
    - {failed_rows: 2, rows: [3, 4]}
    - {failed_rows: 2, gaps: 0}
    - {failed_rows: 2, rows: [3, 4]}

- name: a range overlaps any that starts earlier
  columns: {a: integer, b: integer}
  rows: [[1, 10], [2, 3], [4, 5], [10, 12], [11, 11], [14, 13], [20, null], [30, 31], [null, 1]]
  checks: |
    - no_overlap: {from: a, to: b}
    - no_overlap: {from: a, to: b, allow_gaps: false}
  expect:
    - {failed_rows: 4, asserted_rows: 9, reversed_ranges: 1, rows: [2, 3, 6, 8], message: "(a, b) overlaps an earlier range or ends before it starts in 4 of 9 asserted records"}
    - {failed_rows: 5, gaps: 1, rows: [2, 3, 6, 7, 8]}

- name: of ranges that start together the shortest passes
  columns: {a: date, b: timestamp, g: integer}
  rows:
    - [2026-01-01, null, 1]
    - [2026-01-01, "2026-01-01T12:00:00Z", 1]
    - [null, "2026-01-01T00:00:00Z", null]
    - [null, null, null]
    - [2026-01-01, "9999-12-31T00:00:00Z", 2]
  checks: "- no_overlap: {from: a, to: b, group_by: g}"
  expect: [{failed_rows: 2, rows: [1, 4], groups: 3, failed_groups: 2}]

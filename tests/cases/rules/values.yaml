- name: entries keep their spelling against text, and are read against types
  columns: {code: text, n: integer, flag: boolean, day: date}
  rows: [["NO", 7, true, 2024-01-01], ["007", 8, false, 2024-01-02], ["1.1", null, true, null]]
  checks: |
    - accepted_values: {field: code, values: [NO, 007, 1.10]}
    - accepted_values: {field: n, values: [7, 9]}
    - accepted_values: {field: flag, values: [true]}
    - rejected_values: {field: day, values: [2024-01-02]}
  expect:
    - {failed_rows: 1, rows: [3], message: "code is not one of [NO, 007, 1.10] in 1 of 3 asserted records"}
    - {failed_rows: 1, missing_rows: 1}
    - {failed_rows: 1, rows: [2]}
    - {failed_rows: 1, rows: [2], asserted_rows: 2}

- name: a near miss is named
  columns: {a: text, b: text, c: text}
  rows: [["paid ", PAID, "cafe\u0301"]]
  checks: |
    - accepted_values: {field: a, values: [paid]}
    - accepted_values: {field: b, values: [paid]}
    - accepted_values: {field: c, values: [café]}
  expect:
    - {message: "a is not one of [paid] in 1 of 1 asserted records. A value differs from an accepted one only by space; `trim: true` ignores the space"}
    - {message: "b is not one of [paid] in 1 of 1 asserted records. A value differs from an accepted one only by case"}
    - {message: "c is not one of [café] in 1 of 1 asserted records. A value differs from an accepted one only by Unicode form"}

- name: bounds
  columns: {n: integer, x: float, single: float32, price: decimal}
  rows: [[1, 0.1, 0.1, "0.10"], [5, 0.3, 0.3, "99.99"], [6, .nan, null, "100.00"], [null, -0.0, 0.0, null]]
  checks: |
    - between: {field: n, min: 1, max: 5}
    - between: {field: n, exclusive_min: 1, exclusive_max: 5.5}
    - between: {field: x, min: 0, max: 0.3}
    - between: {field: single, max: 0.1}
    - between: {field: price, min: 0.1, exclusive_max: 100}
  expect:
    - {failed_rows: 1, asserted_rows: 3, missing_rows: 1, message: n is not between 1 and 5 in 1 of 3 asserted records}
    - {failed_rows: 2, rows: [1, 3]}
    - {status: passed, asserted_rows: 3}
    - {failed_rows: 1, rows: [2]}
    - {failed_rows: 1, rows: [3]}

- name: numbers past 64 bits are exact
  except: [sqlite]
  columns: {id: decimal}
  rows: [["70000000000000000001"], ["70000000000000000002"]]
  checks: |
    - unique: id
    - between: {field: id, max: 70000000000000000001}
    - aggregate: {field: id, of: sum, min: 140000000000000000003, max: 140000000000000000003}
  expect: [{status: passed}, {failed_rows: 1}, {status: passed}]

- name: times
  columns: {day: date, at: timestamp, wall: local}
  rows: [[2026-12-31, 2027-01-01T08:59:59+09:00, 2026-12-31T23:30:00], [2027-01-02, 2026-12-31T19:00:01-05:00, 2027-01-01T00:30:00]]
  checks: |
    - not_future: day
    - not_future: at
    - not_future: wall
    - between: {field: day, min: 2027-01-01}
    - between: {field: at, max: 2027-01-01}
    - satisfies: at >= day
    - satisfies: wall < at
  expect: [{rows: [2], failed_rows: 1}, {rows: [2], failed_rows: 1}, {rows: [2], failed_rows: 1}, {rows: [1], failed_rows: 1}, {rows: [2], failed_rows: 1}, {rows: [2], failed_rows: 1}, {rows: [2], failed_rows: 1}]

- name: a time with no offset is in the table's zone
  except: [duckdb]
  columns: {wall: local, at: timestamp}
  rows: [[2027-01-01T00:30:00, 2026-12-31T23:30:00Z], [2027-01-01T01:30:00, 2026-12-31T22:30:00Z]]
  options: "timezone: Europe/Berlin"
  checks: |
    - not_future: wall
    - satisfies: year(at) = 2027
    - satisfies: wall = at
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [2]}]

- name: length counts code points
  columns: {s: text, n: integer}
  rows: [[DE, 12], ["日本", 123], ["🙂", -1], ["", null]]
  checks: |
    - length: {field: s, min: 2, max: 2}
    - length: {field: n, max: 2}
  expect: [{failed_rows: 2, rows: [3, 4]}, {failed_rows: 1, rows: [2]}]

- name: patterns are RE2's, and match the whole text
  columns: {s: text}
  rows: [[ab12], ["ab12\n"], [xab12], ["éb12"], ["ab١٢"], [AB12], ["a\n12"]]
  checks: |
    - matches: {field: s, pattern: '[a-z]{2}\d+'}
    - matches: {field: s, pattern: '\w\w\d\d$'}
    - matches: {field: s, pattern: '..12'}
    - matches: {field: s, pattern: '(?i)ab.*|x.*'}
    - matches: {field: s, pattern: '[^\s]+'}
    - satisfies: s RLIKE '^.b1'
  expect: [{failed_rows: 6}, {failed_rows: 5}, {failed_rows: 4}, {failed_rows: 3}, {failed_rows: 2}, {failed_rows: 4}]

- name: formats
  columns: {email: text, url: text, id: text}
  rows:
    - [a.b+c@mail.example.com, "https://example.com:8080/a?b=c#d", 123E4567-e89b-12d3-a456-426614174000]
    - [jörg@bücher.example, "s3://bucket", 00000000-0000-0000-0000-000000000000]
    - [a..b@example.com, example.com/a, 123e4567e89b12d3a456426614174000]
    - [a@example, "http://exa mple.com", 123e4567-e89b-12d3-a456-42661417400g]
  checks: |
    - format: {field: email, is: email}
    - format: {field: url, is: url}
    - format: {field: id, is: uuid}
  expect: [{failed_rows: 2, rows: [3, 4]}, {failed_rows: 2, rows: [3, 4]}, {failed_rows: 2, rows: [3, 4]}]

- name: types of typed values
  columns: {x: float, n: integer, at: timestamp}
  rows: [[3.0, 1, 2024-01-01T00:00:00Z], [3.5, 2, 2024-01-01T10:00:00Z], [null, 0, null]]
  checks: |
    - type: {field: x, is: integer}
    - type: {field: n, is: boolean}
    - type: {field: at, is: date}
    - type: {field: n, is: number}
  expect: [{failed_rows: 1, missing_rows: 1}, {failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [2]}, {status: passed}]

- name: text that cannot be read fails the row
  except: [duckdb, spark]
  columns: {qty: text, day: text}
  rows: [["5", "2024-02-29"], [many, "2023-02-29"], ["0", soon], [" 4E-3", null]]
  checks: |
    - between: {field: qty, min: 1}
    - type: {field: qty, is: integer}
    - type: {field: day, is: date}
    - not_null: {field: day, filter: qty > 1}
    - aggregate: {field: qty, of: sum, min: 0}
  expect:
    - {failed_rows: 3, message: "qty is not at least 1 in 3 of 4 asserted records. 1 of them cannot be read: qty is not a number"}
    - {failed_rows: 2, rows: [2, 4]}
    - {failed_rows: 2, asserted_rows: 3}
    - {failed_rows: 1, asserted_rows: 2, highlight: [[qty]]}
    - {status: failed, message: qty is not a number in 1 of 4 asserted records}

- name: a time is found however it is spelled, and a flag is 0 or 1
  except: [csv, jsonl]
  columns: {at: local, active: boolean}
  rows: [["2024-01-31 00:00:00", true], ["2024-01-31 00:00:01", false]]
  checks: |
    - rejected_values: {field: at, values: [2024-01-31]}
    - satisfies: at <> '2024-01-31'
    - satisfies: active = 1
  expect: [{failed_rows: 1}, {failed_rows: 1}, {failed_rows: 1, asserted_rows: 2, message: active = 1 is false in 1 of 2 asserted records}]

- name: whole numbers among fractions
  columns: {x: float, m: decimal}
  rows: [[-3.0, "-3.00"], [-0.5, "-0.50"], [null, null], [2.25, "7.00"], [0.0, "7.01"]]
  checks: |
    - type: {field: x, is: integer}
    - type: {field: m, is: integer}
  expect: [{failed_rows: 2, asserted_rows: 4, rows: [2, 4]}, {failed_rows: 2, asserted_rows: 4, rows: [2, 5]}]

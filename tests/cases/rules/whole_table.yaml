- name: figures
  columns: {n: integer, region: text}
  rows: [[2, EU], [4, EU], [9, US], [null, US]]
  checks: |
    - row_count: {min: 4, max: 4}
    - row_count: {min: 3, filter: region = 'EU'}
    - aggregate: {field: n, of: min, min: 3}
    - aggregate: {field: n, of: max, max: 9}
    - aggregate: {field: n, of: mean, min: 5, max: 5}
    - aggregate: {field: n, of: stddev, max: 3}
    - aggregate: {field: n, of: sum, min: 0, filter: region = 'XX'}
    - required_values: {field: region, values: [EU, APAC, US]}
  expect:
    - {status: passed, observed: 4}
    - {message: "the row count is 2, not at least 3 (applied to records where region = 'EU')"}
    - {message: "the min of n is 2, not at least 3"}
    - {status: passed, observed: 9}
    - {status: passed, observed: 5}
    - {status: failed, observed: 3.605551275463989}
    - {status: failed, observed: null}
    - {observed: 2, message: "region lacks 1 of 3 required values: APAC"}

- name: integer sums never wrap
  columns: {n: integer}
  rows: [[9223372036854775807], [9223372036854775807], [2]]
  checks: "- aggregate: {field: n, of: sum, max: 0}"
  expect: [{status: failed, observed: 18446744073709551616}]

- name: float sums do not depend on the order
  columns: {x: float}
  rows: [[1.0e+16], [1.0], [-1.0e+16], [0.5], [.nan], [0.0]]
  checks: |
    - aggregate: {field: x, of: sum, min: 1.5, max: 1.5}
    - aggregate: {field: x, of: mean, min: 0.3, max: 0.3}
    - aggregate: {field: x, of: stddev, max: 1}
  expect: [{status: passed, observed: 1.5}, {status: passed}, {observed: 7071067811865475}]

- name: freshness reads the offset
  columns: {at: timestamp, day: date}
  rows: [[2027-01-01T04:00:00+09:00, 2026-12-31], [null, null]]
  checks: |
    - freshness: {field: at, max_age: 2h}
    - freshness: {field: at, max_age: 300m}
    - freshness: {field: day, max_age: 1d}
  expect:
    - {observed: "2026-12-31T19:00:00Z", message: "the newest at is 5h old, more than 2h"}
    - {status: passed}
    - {status: passed}

- name: schema
  except: [csv]
  columns: {id: integer, total: float, day: date, note: text}
  rows: [[1, 2.5, 2024-01-01, x]]
  checks: |
    - schema: {fields: {id: integer, total: number, day: date, note: text}, ordered: true}
    - schema: [id, total, when]
    - schema: {fields: [total, id], allow_extra: true, ordered: true}
    - schema: {fields: {note: integer}, allow_extra: true}
  expect:
    - {status: passed, observed: 4}
    - {message: "the schema differs: when is absent, day is extra, note is extra"}
    - {message: "the schema differs: id is misplaced"}
    - {message: "the schema differs: note is text, not an integer"}

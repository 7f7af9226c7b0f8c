- name: it compares exactly
  columns: {x: integer}
  rows: [[1], [null], [3]]
  checks: |
    - aggregate: {field: x, of: missing_share, max: 33.33%}
    - aggregate: {field: x, of: missing_share, min: 0.3333, max: 33.34%}
    - aggregate: {field: x, of: missing_share, max: 0.3333333333333333}
    - aggregate: {field: x, of: missing_share, min: 33.34%}
    - aggregate: {field: x, of: missing_share, max: 0.05}
  expect:
    - {status: failed, message: "the missing share of x is 33.333% (1 of 3 records), not at most 33.33%"}
    - {status: passed, observed: 0.3333333333333333}
    - {message: "the missing share of x is 33.333333333333333% (1 of 3 records), not at most 33.33333333333333%"}
    - {message: "the missing share of x is 33.3% (1 of 3 records), not at least 33.34%"}
    - {message: "the missing share of x is 33.3% (1 of 3 records), not at most 5%"}

- name: a share at its bound
  columns: {x: integer, full: integer, none: integer}
  rows: [[1, 1, null], [null, 2, null], [3, 3, null], [4, 4, null], [5, 5, null]]
  checks: |
    - aggregate: {field: x, of: missing_share, min: 20%, max: 0.2}
    - aggregate: {field: x, of: missing_share, exclusive_max: 20%}
    - aggregate: {field: x, of: missing_share, exclusive_min: 0.2}
    - aggregate: {field: full, of: missing_share, max: 0}
    - aggregate: {field: full, of: missing_share, exclusive_min: 0}
    - aggregate: {field: none, of: missing_share, min: 1}
    - aggregate: {field: none, of: missing_share, exclusive_max: 100%}
  expect:
    - {status: passed, observed: 0.2}
    - {message: "the missing share of x is 20% (1 of 5 records), not below 20%"}
    - {message: "the missing share of x is 20% (1 of 5 records), not above 20%"}
    - {status: passed, observed: 0}
    - {message: "the missing share of full is 0% (0 of 5 records), not above 0%"}
    - {status: passed, observed: 1}
    - {message: "the missing share of none is 100% (5 of 5 records), not below 100%"}

- name: every type, with NaN missing and the empty string a value
  columns: {f: float, d: decimal, t: text, b: boolean, day: date, at: timestamp}
  rows:
    - [.nan, 1.5, "", false, 2024-01-01, 2024-01-01T00:00:00Z]
    - [null, null, null, null, null, null]
    - [0.0, 0, a, true, 2024-01-02, 2024-01-02T00:00:00Z]
    - [2.5, 2, b, false, 2024-01-03, 2024-01-03T00:00:00Z]
  checks: |
    - aggregate: {field: f, of: missing_share, max: 25%}
    - aggregate: {field: d, of: missing_share, max: 25%}
    - aggregate: {field: t, of: missing_share, max: 25%}
    - aggregate: {field: b, of: missing_share, max: 25%}
    - aggregate: {field: day, of: missing_share, max: 25%}
    - aggregate: {field: at, of: missing_share, max: 25%}
  expect:
    - {status: failed, observed: 0.5}
    - {status: passed, observed: 0.25}
    - {status: passed, observed: 0.25}
    - {status: passed, observed: 0.25}
    - {status: passed, observed: 0.25}
    - {status: passed, observed: 0.25}

- name: it is a share of the selected rows, and of none it fails
  columns: {x: integer, region: text}
  rows: [[1, EU], [null, EU], [null, US], [null, null]]
  checks: |
    - aggregate: {field: x, of: missing_share, max: 10%, filter: region = 'EU'}
    - aggregate: {field: x, of: missing_share, max: 100%, filter: region = 'XX'}
  expect:
    - {message: "the missing share of x is 50% (1 of 2 records), not at most 10% (applied to records where region = 'EU')"}
    - status: failed
      observed: null
      message: "the missing share of x cannot be computed from 0 records (applied to records where region = 'XX')"

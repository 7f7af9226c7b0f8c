- name: quantiles are interpolated
  columns: {n: integer}
  rows: [[40], [10], [null], [20], [100], [30], [30]]
  checks: |
    - aggregate: {field: n, of: median, min: 30, max: 30}
    - aggregate: {field: n, of: p99, max: 50}
    - aggregate: {field: n, of: P99.9, max: 99.7}
    - aggregate: {field: n, of: p1, exclusive_min: 10.5}
    - aggregate: {field: n, of: p20, min: 0}
    - aggregate: {field: n, of: median, max: 14, filter: n < 30}
    - aggregate: {field: n, of: p75, min: 0, filter: n = 100}
    - aggregate: {field: n, of: median, min: 0, filter: n > 100}
  expect:
    - {status: passed, observed: 30}
    - {status: failed, message: "the p99 of n is 97, not at most 50"}
    - {status: passed, observed: 99.7}
    - {status: failed, message: "the p1 of n is 10.5, not above 10.5"}
    - {status: passed, observed: 20}
    - {status: failed, message: "the median of n is 15, not at most 14 (applied to records where n < 30)"}
    - {status: passed, observed: 100}
    - {status: failed, message: "the median of n cannot be computed from 0 values (applied to records where n > 100)"}

- name: a quantile of floats is that of their shortest decimals
  columns: {x: float}
  rows: [[0.2], [-7.5], [0.1], [3.25]]
  checks: |
    - aggregate: {field: x, of: median, min: 0.15, max: 0.15}
    - aggregate: {field: x, of: p10, min: 0}
  expect:
    - {status: passed, observed: 0.15}
    - {status: failed, message: "the p10 of x is -5.22, not at least 0"}

- name: quantiles of times
  columns: {day: date}
  rows: [[2024-01-04], [2024-01-01], [null], [2024-01-02], [2024-01-03]]
  checks: |
    - aggregate: {field: day, of: median, min: 2024-01-02T12:00:00, max: 2024-01-02T12:00:00}
    - aggregate: {field: day, of: median, max: 2024-01-02}
    - aggregate: {field: day, of: p99, exclusive_max: 2024-01-04}
  expect:
    - {status: passed}
    - {status: failed}
    - {status: passed}

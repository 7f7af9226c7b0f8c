- name: exclusive bounds
  columns: {n: integer, day: date}
  rows: [[2, 2024-01-01], [4, 2024-03-01], [9, null]]
  checks: |
    - aggregate: {field: n, of: mean, exclusive_min: 5}
    - aggregate: {field: n, of: mean, exclusive_min: 4.999, exclusive_max: 5.001}
    - aggregate: {field: n, of: sum, min: 15, exclusive_max: 15}
    - aggregate: {field: day, of: max, exclusive_max: 2024-03-01}
    - aggregate: {field: day, of: min, exclusive_min: 2023-12-31}
  expect:
    - {status: failed, message: "the mean of n is 5, not above 5"}
    - {status: passed, observed: 5}
    - {status: failed, message: "the sum of n is 15, not at least 15 and below 15"}
    - {status: failed}
    - {status: passed}

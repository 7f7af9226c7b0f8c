- name: three-valued logic
  columns: {a: integer, b: integer}
  rows: [[1, 1], [1, 2], [null, 2], [null, null], [9, 10]]
  checks: |
    - satisfies: a = b
    - satisfies: a < b OR b = 2
    - satisfies: NOT (a = 1 AND b = 1)
    - satisfies: a NOT IN (1, NULL)
    - satisfies: b NOT BETWEEN 2 AND 9
    - satisfies: (a = b) IS NOT TRUE
  expect:
    - {failed_rows: 2, asserted_rows: 3, missing_rows: 2, highlight: [[a, b], [a, b]], message: a = b is false in 2 of 3 asserted records}
    - {failed_rows: 1, asserted_rows: 4}
    - {failed_rows: 1, asserted_rows: 4}
    - {failed_rows: 2, asserted_rows: 2}
    - {failed_rows: 2, asserted_rows: 4}
    - {failed_rows: 1, asserted_rows: 5}

- name: arithmetic
  columns: {a: integer, b: integer, price: decimal}
  rows: [[7, 2, "0.10"], [-7, 2, "0.20"], [9223372036854775807, 2, "2.50"]]
  checks: |
    - satisfies: abs(a) / b = 3.5
    - satisfies: a % b = 1
    - satisfies: a * b > 0
    - satisfies: round(price) = 3 OR CAST(price * 10 AS integer) = 1
    - satisfies: -a + 2 * 3 - 1 = -2
  expect: [{rows: [3], failed_rows: 1}, {rows: [2], failed_rows: 1}, {rows: [2], failed_rows: 1}, {rows: [2], failed_rows: 1}, {rows: [2, 3], failed_rows: 2}]

- name: a float that prints as a half is rounded as one
  columns: {x: float, rounded: float}
  rows: [[2.01, 1.01], [-2.01, -1.01], [2.0099999, 1.0], [0.57, 0.29], [2.01, 1.0]]
  checks: "- satisfies: round(x / 2, 2) = rounded"
  expect: [{failed_rows: 1, rows: [5]}]

- name: decimals are exact
  except: [sqlite]
  columns: {a: decimal, b: decimal, total: decimal}
  rows: [["0.10", "0.20", "0.30"], ["1.00", "2.00", "3.01"]]
  checks: "- satisfies: a + b = total"
  expect: [{failed_rows: 1, rows: [2]}]

- name: division by zero fails the row, unless it is guarded
  columns: {a: integer, b: integer}
  rows: [[4, 2], [4, 0], [null, 0]]
  checks: |
    - satisfies: a / b > 1
    - satisfies: b = 0 OR a / b > 1
    - satisfies: CASE WHEN b <> 0 THEN a / b ELSE 2 END = 2
    - satisfies: a / nullif(b, 0) > 1
    - satisfies: coalesce(a / b, 2) = 2
    - not_null: {field: a, filter: a / b > 1}
  expect:
    - {failed_rows: 1, asserted_rows: 2, highlight: [[b]], message: b causes a division by zero in 1 of 2 asserted records}
    - {status: passed, asserted_rows: 3}
    - {status: passed, asserted_rows: 3}
    - {status: passed, asserted_rows: 1}
    - {failed_rows: 1, asserted_rows: 3}
    - {failed_rows: 1, asserted_rows: 2}

- name: text functions
  columns: {s: text, t: text}
  rows: [["  Größe ", x], [a_c, y], [abc, null], [B, a]]
  checks: |
    - satisfies: lower(trim(s)) = 'größe'
    - satisfies: upper(s) || t = 'A_Cy'
    - satisfies: s LIKE 'a_c'
    - satisfies: s LIKE 'a\_c'
    - satisfies: s ILIKE '%GRÖ%'
    - satisfies: substring(s, 2, 2) = 'bc' AND length(s) = 3
    - satisfies: coalesce(t, 'none') IN ('x', 'none')
    - satisfies: s < t
  expect: [{failed_rows: 3}, {failed_rows: 2, missing_rows: 1}, {failed_rows: 2}, {failed_rows: 3}, {failed_rows: 3}, {failed_rows: 3}, {failed_rows: 2}, {failed_rows: 0}]

- name: dates and intervals
  columns: {placed: date, shipped: date, at: timestamp}
  rows: [[2024-01-31, 2024-02-29, 2026-12-31T23:00:00Z], [2024-03-01, 2024-03-03, 2026-12-25T00:00:00Z]]
  checks: |
    - satisfies: shipped - placed <= 2
    - satisfies: placed + INTERVAL '1 month' = shipped
    - satisfies: at > now() - INTERVAL 2 HOUR
    - satisfies: CAST(at AS date) = current_date - 1
    - satisfies: month(placed) = 3 AND day(placed) = 1 AND year(shipped) = 2024
    - satisfies: placed >= DATE '2024-02-01' AND at < TIMESTAMP '2026-12-26 00:00:00'
    - satisfies: placed >= '2024-02-01'
  expect: [{rows: [1], failed_rows: 1}, {rows: [2], failed_rows: 1}, {rows: [2], failed_rows: 1}, {rows: [2], failed_rows: 1}, {rows: [1], failed_rows: 1}, {rows: [1], failed_rows: 1}, {rows: [1], failed_rows: 1}]

- name: booleans and floats
  columns: {paid: boolean, x: float}
  rows: [[true, 2.5], [false, -2.5], [null, .nan]]
  checks: |
    - satisfies: paid
    - satisfies: paid = false OR x > 0
    - satisfies: abs(round(x)) = 3
    - satisfies: x * 2 > 0
    - satisfies: x IS NOT NULL
  expect: [{failed_rows: 1, missing_rows: 1}, {failed_rows: 0, asserted_rows: 2}, {failed_rows: 0, asserted_rows: 2}, {failed_rows: 1, asserted_rows: 2}, {failed_rows: 1}]

- name: the case of ASCII letters, and of nothing beside them
  columns: {s: text}
  rows: [["@AZ[`az{"], ["Returned Goods"], [null], [""]]
  checks: |
    - satisfies: lower(s) IN ('@az[`az{', 'returned goods', '')
    - satisfies: upper(s) = '@AZ[`AZ{'
  expect: [{failed_rows: 0, asserted_rows: 3}, {failed_rows: 2, rows: [2, 4]}]

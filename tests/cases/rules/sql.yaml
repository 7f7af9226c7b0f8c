- name: a join, with names in any case and a table of the query's own
  columns: {id: integer, amount: decimal, day: date}
  rows: [[1, "0.10", 2026-01-05], [1, "0.20", 2026-01-09], [2, "5.00", 2026-01-01], [null, null, null]]
  other: {columns: {id: integer, total: decimal, day: date}, rows: [[1, "0.25", 2026-01-06], [2, "9.00", 2026-01-01]]}
  checks: |
    - sql: "SELECT d.* FROM Data d JOIN OTHER AS o ON o.id = d.id WHERE d.day < o.day; -- before the sale"
    - sql:
        max_failed_rows: 1
        query: |
          WITH sums AS (SELECT id, sum(amount) AS amount FROM data GROUP BY id)
          SELECT s.id FROM sums s, other WHERE other.id = s.id AND s.amount > other.total
    - sql: SELECT id FROM data WHERE day > current_date OR amount IS NULL
  expect:
    - {status: failed, failed_rows: 1, message: the query returns 1 row}
    - {status: passed, failed_rows: 1}
    - {status: failed, failed_rows: 1}

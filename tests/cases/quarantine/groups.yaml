- name: a grouped check that fails sets aside the failing rows of every group
  columns: {n: integer, g: text, k: integer}
  rows: [[0, a, 1], [1, a, 1], [2, b, 1], [3, b, null], [4, null, 2], [5, null, 2], [6, b, 3]]
  checks:
    - not_null: {field: k, group_by: g, name: filled}
    - unique: {field: k, group_by: g, order_by: n, name: once}
  held: {1: once, 3: filled, 5: once}

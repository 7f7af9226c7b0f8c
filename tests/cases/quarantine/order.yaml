- name: ranges are picked among the rows that are left
  columns: {n: integer, a: integer, b: integer}
  rows: [[1, 1, 100], [2, 2, 5], [3, 4, 6], [4, 9, 8], [5, 6, 7]]
  checks:
    - between: {field: b, max: 50}
    - no_overlap: {from: a, to: b}
  held: {1: between(b), 3: "no_overlap(a, b)", 4: "no_overlap(a, b)"}

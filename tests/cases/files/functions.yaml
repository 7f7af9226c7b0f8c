- name: greatest orders cells by what they spell, and passes over a null word
  csv: "a,b\n9,10\nNA,12\n3,NA\n$5,1\n"
  checks: "[satisfies: 'greatest(a, b) < 10', satisfies: 'least(a, b) <> 12']"
  expect: [{asserted_rows: 4, rows: [1, 2, 4]}, {asserted_rows: 4, rows: [2, 4]}]

- name: a doubtful null word helps IS DISTINCT FROM neither way
  csv: "a,b\nNA,\nNA,NA\n1,1.0\n"
  checks: "[satisfies: a IS DISTINCT FROM b, satisfies: a IS NOT DISTINCT FROM b]"
  expect: [{rows: [1, 2, 3]}, {rows: [1]}]

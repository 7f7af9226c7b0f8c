- name: exponents
  csv: "p\n3\n4E-3\n +.5e1 \n"
  checks: "[between: {field: p, exclusive_min: 0}, aggregate: {field: p, of: min, min: 0}]"
  expect: [{status: passed}, {observed: 0.004}]

- name: a word in a range
  csv: "qty\n5\nmany\n"
  checks: "[between: {field: qty, min: 1}]"
  expect: [{failed_rows: 1, message: qty is not a number in 1 of 2 asserted records}]

- name: infinity is not a number
  csv: "qty\ninf\n1e\n.\n-\n0x10\n"
  checks: "[between: {field: qty, min: 0}]"
  expect: [{failed_rows: 5}]

- name: a decimal comma is named
  csv: "id;x\n1;12,5\n"
  checks: "[between: {field: x, min: 0}]"
  expect: [{failed_rows: 1}]
  says: ["decimal: \",\""]

- name: thousands are named
  csv: "id;x\n1;1,234.50\n"
  checks: "[type: {field: x, is: number}]"
  expect: [{failed_rows: 1}]
  says: ["thousands: \",\""]

- name: and then read
  csv: "id;x\n1;1.234,5\n2;12,5\n3;1.5\n"
  options: "decimal: \",\"\nthousands: ."
  checks: "[between: {field: x, min: 12.5, max: 1234.5}]"
  expect: [{rows: [3]}]

- name: a point is not a decimal comma
  csv: "id;x\n1;12,5\n2;-0,25\n3;12.5\n4;7\n5;1,2,5\n6;12,51\n"
  options: "decimal: \",\""
  checks: "[between: {field: x, min: -0.25, max: 12.5}]"
  expect: [{rows: [3, 5, 6]}]

- name: a no-break space between thousands
  csv: "id;x\n1;1\u00a0234,5\n"
  options: "decimal: \",\"\nthousands: \" \""
  checks: "[between: {field: x, min: 1234.5, max: 1234.5}]"
  expect: [{status: passed}]

- name: an ambiguous date is named both ways
  csv: "day\n03/04/2024\n"
  checks: "[not_future: day]"
  expect: [{failed_rows: 1}]
  says: ["date_format: \"%d/%m/%Y\"", "date_format: \"%m/%d/%Y\""]

- name: date_format
  csv: "day\n03/04/2024\n31/04/2024\n"
  options: "date_format: \"%d/%m/%Y\""
  checks: "[between: {field: day, min: 2024-04-03, max: 2024-04-03}]"
  expect: [{rows: [2]}]

- name: the spellings of ISO 8601
  csv: "t\n2024-03-01T09:00+09:00\n2024-03-01 00:00:00\n2024-02-29T19:00:00.000-0500\n2024-03-01\n2024-03-01 00:00:00+00\n"
  checks: "[satisfies: t = TIMESTAMP '2024-03-01 00:00:00']"
  expect: [{status: passed, asserted_rows: 5}]

- name: two cells compare as what both are
  csv: "a,b\n9,10\n2024-01-02,2024-01-01T23:00-05:00\nb,c\n1,x\n"
  checks: "[satisfies: a < b, satisfies: a <> b]"
  expect: [{rows: [4], highlight: [[b]], message: b is not a number in 1 of 4 asserted records}, {status: passed}]

- name: types make 3.0 the key 3
  csv: "id\n3\n3.0\n3.5\n"
  options: "types: {id: integer}"
  checks: "[unique: id]"
  expect: [{duplicate_count: 1, failed_rows: 2}]

- name: a schema reads the cells
  csv: "id,total\n1,x\n"
  checks: "[schema: {id: integer, total: number}]"
  expect: [{message: "the schema differs: total is not a number in 1 record"}]

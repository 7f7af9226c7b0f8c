- name: NA is missing, with a note
  csv: "id,cc\n1,NA\n2,DE\n"
  checks: "[not_null: cc]"
  expect: [{failed_rows: 1}]
  says: ["read NA in cc as missing 1 time", "null_values: {cc: []}"]

- name: null_values makes it a value
  csv: "id,cc\n1,NA\n2,DE\n"
  options: "null_values: {cc: []}"
  checks: "[not_null: cc]"
  expect: [{status: passed, notes: []}]

- name: null_values replaces the words
  csv: "id,cc\n1,NA\n2,-\n3,\n"
  options: "null_values: [\"-\"]"
  checks: "[not_null: cc]"
  expect: [{rows: [2, 3]}]

- name: every word, and spaces
  csv: "id,v\n1,NULL\n1,null\n1,\\N\n1,NaN\n1,nan\n1,NaT\n1,NA\n1,N/A\n1,n/a\n1,#N/A\n1,<NA>\n1,None\n1,  \n1, NA \n1,Null\n1,none\n"
  checks: "[not_null: v]"
  expect: [{failed_rows: 14, asserted_rows: 16}]

- name: a word that the check names is a value in it alone
  csv: "id,cc\n1,NA\n,NA\n"
  checks: "[not_null: {field: id, filter: cc = 'NA'}, accepted_values: {field: cc, values: [NA]}, not_null: cc]"
  expect: [{failed_rows: 1, asserted_rows: 2}, {status: passed, asserted_rows: 2}, {failed_rows: 2}]

- name: a quoted empty string is a value
  csv: "id,status\n1,\"\"\n2,\n3,paid\n"
  checks: "[not_null: status, accepted_values: {field: status, values: [paid]}]"
  expect: [{failed_rows: 1, empty_strings: 1}, {failed_rows: 1, asserted_rows: 2}]
  says: ["quoted_empty"]

- name: unless the writer had no choice
  csv: "\"id\",\"total\"\n\"1\",\"\"\n\"2\",\"5\"\n"
  checks: "[not_null: total]"
  expect: [{failed_rows: 1, empty_strings: 0}]

- name: or the first record has every field quoted
  csv: "id,total\n\"1\",\"5\"\n\"2\",\"\"\n"
  checks: "[not_null: total]"
  expect: [{failed_rows: 1}]

- name: quoted_empty overrides that
  csv: "\"id\",\"total\"\n\"1\",\"\"\n"
  options: "quoted_empty: text"
  checks: "[not_null: total]"
  expect: [{failed_rows: 0, empty_strings: 1}]

- name: a blank line in one column
  csv: "id\n1\n\n2\n\"\"\n"
  checks: "[not_null: id]"
  expect: [{rows: [2, 4]}]
  rows: 4
  says: ["skip_empty_rows"]

- name: a blank line among two
  csv: "a,b\n1,2\n\n3,4\n"
  checks: "[not_null: a]"
  expect: [{status: passed}]
  rows: 2

- name: bare separators are a row
  csv: "a,b\n1,2\n,\n"
  checks: "[not_null: a]"
  expect: [{rows: [2]}]
  rows: 2
  says: ["skip_empty_rows"]

- name: unless they are skipped
  csv: "a,b\n,\n1,2\n , \n,4\n"
  options: "skip_empty_rows: true"
  checks: "[not_null: a]"
  expect: [{rows: [2]}]
  rows: 2

- name: trim
  csv: "id,status\n1, paid \n1 ,paid\n"
  options: "trim: true"
  checks: "[accepted_values: {field: status, values: [paid]}, unique: id]"
  expect: [{status: passed}, {failed_rows: 1}]

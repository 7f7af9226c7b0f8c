- name: a record with the wrong number of fields
  csv: "a,b\n1,2\n3\n4,5,6\n,7\n"
  checks: "[not_null: a]"
  expect: [{failed_rows: 1, asserted_rows: 2}, {name: well_formed, failed_rows: 2, asserted_rows: 4, rows: [2, 3]}]
  rows: 4

- name: a short and a long one do not cancel out
  csv: "a,b\n3\n4,5,6\n"
  checks: "[not_null: a]"
  expect: [{status: no_rows}, {failed_rows: 2}]

- name: well_formed may warn
  csv: "a,b\n1,2\n3\n"
  checks: "[well_formed: {on_fail: warn}]"
  expect: [{status: warned}]

- name: an unclosed quote
  csv: "a,b\n1,2\n3,\"x\n4,y\n"
  checks: "[not_null: a]"
  says: ["data.csv, line 3", "never closed"]

- name: an unclosed quote that another field closes
  csv: "a,b\n1,\"x\n,y\n3,\"z\"\n"
  checks: "[not_null: a]"
  says: ["line 2", "never closed"]

- name: an empty file
  csv: ""
  checks: "[not_null: a]"
  says: ["data.csv is empty"]

- name: only blank lines
  csv: "\n\n"
  checks: "[not_null: a]"
  says: ["is empty"]

- name: a tie between separators
  csv: "a,b;c\n1,2;3\n"
  checks: "[not_null: a]"
  says: ["delimiter"]

- name: a repeated name that is used
  csv: "a,a\n1,2\n"
  checks: "[not_null: a]"
  says: ["2 columns are named"]

- name: an unknown field
  csv: "order_id\n1\n"
  checks: "[not_null: orderid]"
  says: ["suite.yaml, line 2", "did you mean \"order_id\""]

- name: two lines that could be the header
  csv: "title\nid\nid\n1\n"
  checks: "[not_null: id]"
  says: ["no column is named \"id\""]

- name: another encoding
  csv: "a,b\n1,x\n2,café\n"
  saved_as: "windows-1252"
  checks: "[not_null: a]"
  says: ["line 3", "encoding"]

- name: UTF-16 with no mark
  csv: "a,b\n1,x\n"
  saved_as: "utf-16-le"
  checks: "[not_null: a]"
  says: ["encoding"]

- name: a glob with no match
  files: {"a.csv": "x\n1\n"}
  data: "*.parquet"
  checks: "[not_null: x]"
  says: ["no data file matches *.parquet"]

- name: a mask that matches nothing
  csv: "email\nx\n"
  options: "masked: [emial]"
  checks: "[not_null: email]"
  says: ["matches no column"]

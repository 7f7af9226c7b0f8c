- name: clean
  csv: "id,name,total\n1,Ann,5\n2,\"B, b\",\n1,Ann,7\n"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: a byte order mark
  csv: "\ufeffid,name,total\n1,Ann,5\n2,\"B, b\",\n1,Ann,7\n"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: CRLF
  csv: "id,name,total\r\n1,Ann,5\r\n2,\"B, b\",\r\n1,Ann,7\r\n"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: CR
  csv: "id,name,total\r1,Ann,5\r2,\"B, b\",\r1,Ann,7\r"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: mixed line ends, and none at the end
  csv: "id,name,total\r\n1,Ann,5\n2,\"B, b\",\r1,Ann,7"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: semicolons
  csv: "id;name;total\n1;Ann;5\n2;B, b;\n1;Ann;7\n"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: tabs
  csv: "id\tname\ttotal\n1\tAnn\t5\n2\tB, b\t\n1\tAnn\t7\n"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: pipes
  csv: "id|name|total\n1|Ann|5\n2|B, b|\n1|Ann|7\n"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: a sep line
  csv: "sep=;\nid;name;total\n1;Ann;5\n2;B, b;\n1;Ann;7\n"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: all fields quoted
  csv: "\"id\",\"name\",\"total\"\n\"1\",\"Ann\",\"5\"\n\"2\",\"B, b\",\"\"\n\"1\",\"Ann\",\"7\"\n"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: a space after every separator
  csv: "id, name, total\n1, Ann, 5\n2, \"B, b\", \n1, Ann, 7\n"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: a separator ending every line
  csv: "id,name,total,\n1,Ann,5,\n2,\"B, b\",,\n1,Ann,7,\n"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: blank lines
  csv: "\n\nid,name,total\n1,Ann,5\n\n  \n2,\"B, b\",\n1,Ann,7\n\n\n"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: names in another case and spacing
  csv: "ID ,Name,TOTAL \n1,Ann,5\n2,\"B, b\",\n1,Ann,7\n"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: titles
  csv: "Sales report\n\nMade on;today\nid,name,total\n1,Ann,5\n2,\"B, b\",\n1,Ann,7\n"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3
  says: ["skipped 3 lines above the header"]

- name: skip_rows
  csv: "id,total\nid,name,total\n1,Ann,5\n2,\"B, b\",\n1,Ann,7\n"
  options: "skip_rows: 1"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: no header
  csv: "1,Ann,5\n2,\"B, b\",\n1,Ann,7\n"
  options: "header: [id, name, total]"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: UTF-16
  csv: "id,name,total\n1,Ann,5\n2,\"B, b\",\n1,Ann,7\n"
  saved_as: "utf-16"
  options: "encoding: utf-16"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: an unused repeated name
  csv: "id,x,name,x,total\n1,,Ann,,5\n2,,\"B, b\",,\n1,,Ann,,7\n"
  checks: "[not_null: total, unique: id, accepted_values: {field: name, values: [Ann, 'B, b']}]"
  expect: [{failed_rows: 1, rows: [2]}, {failed_rows: 1, rows: [3]}, {status: passed, asserted_rows: 3}]
  rows: 3

- name: a quote inside a field
  csv: "id,part\n1,5\" pipe\n2,\"6\"\" pipe, bent\"\n3,7\" pipe\n"
  checks: "[accepted_values: {field: part, values: ['5\" pipe', '6\" pipe, bent']}]"
  expect: [{failed_rows: 1, rows: [3]}]
  rows: 3

- name: line breaks in quotes
  csv: "id,note\n1,\"up\ndown\"\n2,\"a\r\n\n3,b\"\n2,\n"
  checks: "[unique: id]"
  expect: [{rows: [3]}]
  rows: 3
  says: ["\"line\": 7"]

- name: columns with no header are numbered
  csv: "1,a\n1,b\n"
  options: "header: false"
  checks: "[unique: column1]"
  expect: [{failed_rows: 1}]
  rows: 2

- name: invalid JSON is a malformed record
  files: {"d.jsonl": "{\"v\":1}\n{\"v\":\n{\"v\":3}\n"}
  checks: "[not_null: v]"
  expect: [{status: passed, asserted_rows: 2}, {name: well_formed, rows: [2]}]
  rows: 3
  says: ["\"line\": 2"]

- name: even in a key that no check reads
  files: {"d.jsonl": "{\"v\":1,\"x\":tru}\n{\"v\":1,\"x\":[1,]}\n{\"v\":1,\"x\":01}\n{\"v\":1} x\n[1]\n{\"v\":1,\"x\":\"\\q\"}\n{\"v\":1,\"x\":{\"a\" 1}}\n{\"v\":1}{\"v\":2}\n{\"v\":1,\"x\":1 2}\n{\"v\":1,\"x\":[{}]}\n"}
  checks: "[not_null: v]"
  expect: [{asserted_rows: 1}, {failed_rows: 9}]

- name: an array of objects
  files: {"d.json": "\ufeff[\n {\"v\": 1, \"s\": \"a]\\\"},\"},\n {\"v\":\n  null},\n {}, 5\n]\n"}
  checks: "[not_null: v]"
  expect: [{rows: [2, 3]}, {name: well_formed, rows: [4]}]
  rows: 4

- name: an array that is cut off
  files: {"d.json": "[{\"v\": 1},\n{\"v\": 2}"}
  checks: "[not_null: v]"
  says: ["line 2", "cut off"]

- name: one object over several lines
  files: {"d.json": "{\n \"v\": 1\n}\n"}
  checks: "[not_null: v]"
  says: ["several lines"]

- name: a dotted name reaches inside, unless a column has it
  files: {"d.jsonl": "{\"u\":{\"id\":1,\"n\":1},\"u.n\":null}\n{\"u\":{\"id\":null,\"n\":1},\"u.n\":null}\n{\"u\":null,\"u.n\":2}\n{\"u\":7,\"u.n\":2}\n"}
  checks: "[not_null: u.id, not_null: u.n]"
  expect: [{rows: [2, 3, 4], highlight: [[u.id], [u.id], [u.id]]}, {rows: [1, 2]}]

- name: each value keeps its own type
  files: {"d.jsonl": "{\"k\":1}\n{\"k\":\"1\"}\n{\"k\":1.0}\n{\"k\":true}\n{\"k\":\"\\u0031\"}\n{\"k\":NaN}\n{\"k\":\"NA\"}\n"}
  checks: "[unique: k, not_null: k, between: {field: k, min: 1}]"
  expect: [{rows: [3, 5]}, {rows: [6]}, {rows: [4, 7]}]

- name: a key that occurs nowhere
  files: {"d.jsonl": "{\"total\":1}\n"}
  checks: "[not_null: totl]"
  says: ["did you mean \"total\""]

- name: a repeated key fails the checks that read it
  files: {"d.jsonl": "{\"v\":null,\"v\":1,\"w\":1}\n"}
  checks: "[not_null: v, not_null: w]"
  expect: [{message: v is a key that the object has twice in 1 of 1 asserted records}, {status: passed}]

- name: a list is empty if it has no items
  files: {"d.jsonl": "{\"tags\":[ ]}\n{\"tags\":[1]}\n{\"tags\":12}\n"}
  checks: "[not_empty: tags]"
  expect: [{rows: [1]}]

- name: objects that share a line or run over one, though there are as many objects as lines
  files: {data.jsonl: "{\"v\":1}\n{\"v\":2} {\"v\":\n{\"v\":3}}\n{\"v\":4}\n"}
  checks: "[not_null: v]"
  expect: [{status: passed, asserted_rows: 2}, {rule: well_formed, failed_rows: 2, rows: [2, 3]}]
  rows: 4

- name: an open string after the last object
  files: {data.jsonl: "{\"v\":1}\n{\"v\":2} \"x"}
  checks: "[not_null: v]"
  expect: [{status: passed, asserted_rows: 1}, {rule: well_formed, failed_rows: 1, rows: [2]}]
  rows: 2

- name: a key in another case is not passed over
  files: {"d.jsonl": "{\"amount\":2}\n{\"Amount\":-5}\n{\"amount \":-5}\n{\"AMOUNT\":-5,\"amount\":1}\n{\"amoumt\":-5}\n"}
  checks: "[between: {field: amount, min: 0}]"
  expect: [{rows: [2, 3]}]
  says: ["`exact_names: true`"]

- name: and its message has a reason
  files: {"d.jsonl": "{\"amount\":2}\n{\"Amount\":5}\n"}
  checks: "[not_null: {field: amount, coverage: 90%}]"
  expect: [{message: "amount has no readable value in 1 of 2 asserted records"}]

- name: nor if both spellings are checked, or it is a parent's
  files: {"d.jsonl": "{\"v\":2,\"V\":1,\"u\":{\"é\":1}}\n{\"V\":-5,\"U\":{\"é\":-1}}\n{\"u\":{\"É\":-1}}\n"}
  checks: "[between: {field: v, min: 0}, between: {field: V, max: 1}, between: {field: u.é, min: 0}]"
  expect: [{rows: [2]}, {status: passed}, {rows: [2, 3]}]

- name: with exact_names it is another key
  files: {"d.jsonl": "{\"amount\":2}\n{\"Amount\":-5}\n"}
  options: "exact_names: true"
  checks: "[between: {field: amount, min: 0}]"
  expect: [{status: passed, asserted_rows: 1}]

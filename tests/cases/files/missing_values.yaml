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

- name: or the record has every field quoted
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

- name: a word that can be real text is text to a rule on text
  csv: "id,status\n1,paid\n2,None\n3,N/A\n4,NULL\n"
  checks: |
    [accepted_values: {field: status, values: [paid]}, matches: {field: status, pattern: 'p.*'},
     length: {field: status, min: 4}, format: {field: status, is: email}, satisfies: status = 'paid',
     satisfies: lower(trim(status)) LIKE 'p%', not_null: status, not_empty: status, any_not_null: [status]]
  expect:
    - {rows: [2, 3], asserted_rows: 3}
    - {rows: [2, 3]}
    - {rows: [3]}
    - {rows: [1, 2, 3]}
    - {rows: [2, 3]}
    - {rows: [2, 3]}
    - {rows: [2, 3, 4]}
    - {rows: [2, 3, 4]}
    - {rows: [2, 3, 4]}
  says: ["read None in status as text; `null_values: {status: [None]}` makes it missing"]

- name: until null_values says
  csv: "id,status\n1,paid\n2,None\n3,N/A\n"
  options: "null_values: [None, N/A]"
  checks: "[accepted_values: {field: status, values: [paid]}, satisfies: status IS NULL OR status = 'paid']"
  expect: [{status: passed, asserted_rows: 1, notes: []}, {status: passed, asserted_rows: 3}]

- name: it is missing where a number, a time or a boolean is needed
  csv: "n,m,t,b\n1,2,2024-01-01,true\nNA,2,None,n/a\nNA,N/A,NA,NA\n"
  checks: |
    [between: {field: n, min: 1}, type: {field: n, is: integer}, not_future: t, type: {field: b, is: boolean},
     satisfies: n <= m, satisfies: n + m > 2, satisfies: t >= '2024-01-01', satisfies: trim(n) < trim(m),
     satisfies: "coalesce(n, 0) < 2", satisfies: "coalesce(n, m) > 0", aggregate: {field: n, of: sum, min: 1}]
  expect:
    - {status: passed, asserted_rows: 1}
    - {status: passed, asserted_rows: 1}
    - {status: passed, asserted_rows: 1}
    - {status: passed, asserted_rows: 1}
    - {status: passed, asserted_rows: 1}
    - {status: passed, asserted_rows: 1}
    - {status: passed, asserted_rows: 1}
    - {status: passed, asserted_rows: 1}
    - {status: passed, asserted_rows: 3}
    - {status: passed, asserted_rows: 2}
    - {status: passed, observed: 1}

- name: or where types asks for one
  csv: "n,cc\n1,DE\nNA,NA\n"
  options: "types: {n: integer, cc: text}"
  checks: "[accepted_values: {field: n, values: [1]}, accepted_values: {field: cc, values: [DE]}, not_null: cc]"
  expect: [{status: passed, asserted_rows: 1}, {rows: [2]}, {rows: [2]}]

- name: against another cell it is text unless that is a number or a time
  csv: "a,b\nNA,DE\nNA,NA\nNA,5\n"
  checks: "[satisfies: a < b, satisfies: a <> b]"
  expect: [{rows: [1], asserted_rows: 1}, {rows: [2], asserted_rows: 2}]

- name: IS NULL takes the reading that fails the row, or selects it
  csv: "id,status\n,None\n"
  checks: |
    [satisfies: status IS NOT NULL, satisfies: status IS NULL OR status = 'paid', satisfies: NOT (status IS NOT NULL),
     not_null: {field: id, filter: status IS NULL}, not_null: {field: id, filter: status IS NOT NULL},
     not_null: {field: id, filter: status <> 'paid'}]
  expect: [{failed_rows: 1}, {failed_rows: 1}, {failed_rows: 1}, {failed_rows: 1}, {failed_rows: 1}, {failed_rows: 1}]

- name: wherever the IS NULL stands
  csv: "a,b,c\nNA,,None\nx,y,z\n"
  checks: |
    [satisfies: (a is null or b is not null) is true, satisfies: (a is not null and b is null) is false,
     satisfies: case when a is not null then b is not null else true end, satisfies: (a is null) = (b is null),
     satisfies: (a is null) = (c is null), satisfies: "coalesce(a is null, false) or b is not null",
     satisfies: case when a is null then 0 else 1 end = case when b is null then 0 else 1 end,
     not_null: {field: b, filter: (a is not null) is true}, not_null: {field: b, filter: (a is null) <> (b is null)}]
  expect: [{rows: [1]}, {rows: [1]}, {rows: [1]}, {rows: [1]}, {rows: [1]}, {rows: [1]}, {rows: [1]}, {rows: [1]}, {rows: [1]}]

- name: a row that holds under every reading passes
  csv: "a,b\nNA,1\n,\n"
  checks: "[satisfies: case when a is not null then b is not null else true end]"
  expect: [{status: passed, asserted_rows: 2}]

- name: as a key it clashes under every choice of nulls
  csv: "id,cc\n1,NA\n1,NA\n1,\n1,DE\n"
  checks: |
    [unique: cc, unique: {field: cc, nulls: skip_any}, unique: {field: cc, nulls: skip_all},
     unique: {fields: [id, cc], nulls: skip_all}]
  expect: [{rows: [2, 3]}, {rows: [2]}, {rows: [2]}, {rows: [2, 3]}]

- name: it does not help to reach a least count, and counts against a greatest
  csv: "id,cc\n1,NA\n2,DE\n"
  checks: |
    [distinct_count: {field: cc, min: 2}, distinct_count: {field: cc, max: 1}, distinct_count: {field: cc, min: 1, max: 2},
     required_values: {field: cc, values: [NA, DE]}]
  expect: [{status: failed, observed: 1}, {status: failed, observed: 2}, {status: passed}, {status: passed}]

- name: a spreadsheet's error is missing, but is not passed over
  csv: "id,v\n1,5\n2,#DIV/0!\n3,#REF!\n4,#VALUE!\n5,#NAME?\n6,#NUM!\n7,#NULL!\n8,#SPILL!\n9,#CALC!\n"
  checks: |
    [not_null: v, not_empty: v, between: {field: v, min: 0}, accepted_values: {field: v, values: [5]},
     type: {field: v, is: number}, satisfies: v IS NULL OR v > 0, satisfies: "coalesce(v, 1) > 0",
     satisfies: CASE WHEN v IS NULL THEN true ELSE v > 0 END, aggregate: {field: v, of: sum, min: 0}]
  expect: [{failed_rows: 8}, {failed_rows: 8}, {failed_rows: 8}, {failed_rows: 8}, {failed_rows: 8}, {failed_rows: 8}, {failed_rows: 8}, {failed_rows: 8}, {status: failed}]
  says: ["read #DIV/0! in v as missing 1 time"]

- name: null_values does not make it a value
  csv: "a,b\n#REF!,#REF!\n"
  options: "null_values: {a: [NA], b: []}"
  checks: "[not_null: a, not_null: b]"
  expect: [{failed_rows: 1}, {failed_rows: 1}]

- name: a rule about the table must hold whether its filter takes NA for missing or for text
  csv: "x,phone\n1,1\n100,NA\n7,\n"
  checks: >
    [aggregate: {field: x, of: max, max: 5, filter: phone is not null},
     aggregate: {field: x, of: max, max: 100, filter: phone is not null},
     row_count: {min: 2, filter: phone is not null}, row_count: {min: 2, filter: phone is null},
     row_count: {min: 1, max: 2, filter: phone is null}]
  expect:
    - {status: failed, observed: 100}
    - {status: passed, observed: 1}
    - {status: failed, observed: 1}
    - {status: failed, observed: 1}
    - {status: passed, observed: 2}
  says: ["read NA in phone as text; `null_values: {phone: [NA]}` makes it missing"]

- name: unless null_values says which
  csv: "x,phone\n1,1\n100,NA\n7,\n"
  options: "null_values: [NA]"
  checks: "[aggregate: {field: x, of: max, max: 5, filter: phone is not null}]"
  expect: [{status: passed, observed: 1}]

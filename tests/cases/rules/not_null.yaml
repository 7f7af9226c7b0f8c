- name: null and NaN are missing
  columns: {x: float}
  rows: [[0.5], [null], [.nan]]
  checks: "- not_null: x"
  expect: [{status: failed, asserted_rows: 3, failed_rows: 2, rows: [2, 3], message: x has no value in 2 of 3 asserted records}]

- name: the empty string is a value
  columns: {status: text}
  rows: [[paid], [""], [null]]
  checks: |
    - not_null: status
    - accepted_values: {field: status, values: [paid]}
    - not_empty: status
  expect:
    - {failed_rows: 1, empty_strings: 1}
    - {failed_rows: 1, asserted_rows: 2, missing_rows: 1}
    - {failed_rows: 2, asserted_rows: 3, message: status is empty in 2 of 3 asserted records}

- name: a row counts once, and only its missing cells are at fault
  columns: {a: integer, b: text, c: date, d: boolean}
  rows: [[1, x, 2024-01-01, true], [null, null, 2024-01-01, false], [1, x, null, null]]
  checks: |
    - not_null: [a, b]
    - not_null: [b, a, c]
    - not_null: {fields: [a, b, c, d], filter: "a IS NULL OR a > 0"}
    - any_not_null: [a, b]
    - any_not_null: [a, c]
  expect:
    - {failed_rows: 1, message: a and b have no value in 1 of 3 asserted records}
    - {failed_rows: 2, highlight: [[b, a], [c]], message: "b, a and c have no value in 2 of 3 asserted records"}
    - {message: "4 fields have no value in 2 of 3 asserted records: a, b, c, d (applied to records where a IS NULL OR a > 0)"}
    - {failed_rows: 1, rows: [2]}
    - {status: passed}

- name: a filter that is false or null asserts nothing
  columns: {id: integer, status: text}
  rows: [[null, paid], [null, placed], [null, null], [4, paid]]
  checks: |
    - not_null: {field: id, filter: status = 'paid'}
    - not_null: {field: id, filter: status = 'piad'}
    - not_null: {field: id, filter: status = 'piad', require_rows: true}
    - not_null: {field: id, on_fail: warn}
  expect:
    - {name: not_null(id), message: id has no value in 1 of 2 asserted records (applied to records where status = 'paid')}
    - {name: "not_null(id) #2", status: no_rows, asserted_rows: 0}
    - {status: failed, message: no record was asserted (applied to records where status = 'piad')}
    - {status: warned, success: false, failed_rows: 3}

- name: tolerances are inclusive
  columns: {x: integer}
  rows: [[1], [2], [3], [null]]
  checks: |
    - not_null: {field: x, coverage: 75%}
    - not_null: {field: x, coverage: 0.750000000000000001}
    - not_null: {field: x, coverage: 0}
    - not_null: {field: x, max_failed_rows: 1}
    - not_null: {field: x, max_failed_rows: 0}
  expect: [{status: passed, failed_rows: 1}, {status: failed}, {status: passed}, {status: passed}, {status: failed}]

- name: Unicode white space is empty
  columns: {name: text}
  rows: [["\u00a0\u3000"], [" a "], ["\n"], ["\u200b"]]
  checks: "- not_empty: name"
  expect: [{failed_rows: 2, rows: [1, 3]}]

- name: an empty table closes the gate
  columns: {x: integer, t: timestamp}
  rows: []
  checks: "- not_null: x"
  expect: [{status: no_rows}, {name: row_count, status: failed, observed: 0}]

- name: an empty table may be allowed, but is not fresh
  columns: {x: integer, t: timestamp}
  rows: []
  checks: |
    - row_count: {min: 0}
    - freshness: {field: t, max_age: 2h}
  expect: [{status: passed}, {status: failed, observed: null}]

- name: odd names and values stay text
  columns: {OrderNo: integer, "kg [net]": float, 'a"b''c`d; --': text}
  rows: [[1, 2.5, won't ship], [null, null, "x\\'); DROP TABLE data; --"], [3, 1.0, "${x}"]]
  checks: |
    - not_null: [OrderNo, "kg [net]"]
    - accepted_values: {field: "a\"b'c`d; --", values: [won't ship, "x\\'); DROP TABLE data; --"]}
    - satisfies: '"kg [net]" > 2 OR `a"b''c``d; --` = ''$${x}'''
  expect: [{failed_rows: 1}, {failed_rows: 1, rows: [3]}, {failed_rows: 0, asserted_rows: 2}]

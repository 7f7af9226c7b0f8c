- name: the parts of a time, in the table's zone
  columns: {at: timestamp, day: date}
  rows: [["2021-01-03T23:30:15.250000+00:00", "2021-01-03"], [null, null]]
  options: "timezone: Europe/Berlin"
  checks: |
    - satisfies: EXTRACT(year FROM at) = 2021 AND EXTRACT(Quarter FROM at) = 1 AND date_part('day', at) = 4
    - satisfies: EXTRACT(hour FROM at) = 0 AND minute(at) = 30 AND EXTRACT(second FROM at) = 15.25
    - satisfies: EXTRACT(week FROM at) = 1 AND dayofweek(at) = 1 AND EXTRACT(doy FROM at) = 4
    - satisfies: EXTRACT(week FROM day) = 53 AND EXTRACT(dow FROM day) = 0 AND isodow(day) = 7 AND hour(day) = 0
    - satisfies: EXTRACT(epoch FROM at) = 1609716615.25
    - satisfies: dayofweek(at) = 0
  expect:
    - &passes {status: passed, asserted_rows: 1}
    - *passes
    - *passes
    - *passes
    - *passes
    - {failed_rows: 1}

- name: date_trunc
  columns: {at: timestamp}
  rows: [["1969-08-17T20:40:15.250000+00:00"]]
  options: "timezone: '+05:30'"
  checks: |
    - satisfies: date_trunc('year', at) = TIMESTAMP '1969-01-01 00:00:00'
    - satisfies: date_trunc('quarter', at) = DATE '1969-07-01' AND date_trunc('month', at) = DATE '1969-08-01'
    - satisfies: date_trunc('week', at) = DATE '1969-08-18' AND date_trunc('day', at) = TIMESTAMP '1969-08-17 18:30:00Z'
    - satisfies: date_trunc('hour', at) = TIMESTAMP '1969-08-17 20:30:00Z'
    - satisfies: date_trunc('minute', at) = TIMESTAMP '1969-08-17 20:40:00Z'
    - satisfies: date_trunc('second', at) = TIMESTAMP '1969-08-17 20:40:15Z'
  expect: [*passes, *passes, *passes, *passes, *passes, *passes]

- name: an hour that occurs twice has two starts
  columns: {at: timestamp}
  rows: [["2024-10-27T00:20:00+00:00"], ["2024-10-27T01:20:00+00:00"]]
  options: "timezone: Europe/Berlin"
  checks: |
    - satisfies: at - date_trunc('hour', at) = INTERVAL '20 minutes' AND hour(at) = 2
  expect: [{status: passed, asserted_rows: 2}]

- name: the parts of a duration
  columns: {a: timestamp, b: timestamp}
  rows: [["2024-01-01T00:00:00+00:00", "2024-01-03T04:05:06.500000+00:00"]]
  checks: |
    - satisfies: EXTRACT(epoch FROM b - a) = 187506.5 AND EXTRACT(day FROM b - a) = 2 AND EXTRACT(hour FROM b - a) = 4
    - satisfies: EXTRACT(day FROM a - b) = -2 AND EXTRACT(minute FROM a - b) = -5 AND EXTRACT(second FROM a - b) = -6.5
  expect: [*passes, *passes]

- name: greatest and least pass over what is missing
  columns: {a: integer, b: decimal, s: text}
  rows: [[9, "10.00", B], [null, "2.00", a], [3, null, null], [null, null, null]]
  checks: |
    - satisfies: greatest(a, b) < 10
    - satisfies: least(a, b, 5) = 5
    - satisfies: greatest(s, 'Z') = 'Z'
    - satisfies: greatest(1 / (a - 3), b) > 0
  expect:
    - {asserted_rows: 3, rows: [1]}
    - {asserted_rows: 4, rows: [2, 3]}
    - {asserted_rows: 4, rows: [2]}
    - {asserted_rows: 3, rows: [3]}

- name: replace and IS DISTINCT FROM
  columns: {a: text, b: text}
  rows: [[x-y-, xy], [x, null], [null, null], [aaa, aaa]]
  checks: |
    - satisfies: replace(a, '-', '') = b
    - satisfies: replace(a, 'aa', 'b') <> 'ba' AND replace(a, '', 'z') = a
    - satisfies: a IS NOT DISTINCT FROM b
    - satisfies: b IS DISTINCT FROM 'xy'
  expect:
    - {status: passed, asserted_rows: 2}
    - {asserted_rows: 3, rows: [4]}
    - {asserted_rows: 4, rows: [1, 2]}
    - {asserted_rows: 4, rows: [1]}

"""Histories know a check by its id, so these ids must never change."""

import sqlite3
from contextlib import closing

from support.command import check, write

IDS = {
    "not_null: id": "26cad1800f0736aedf5a5ae2659aaaa8",
    "not_null: [id, n]": "545b66359614ed76ea1332a9d251106f",
    "{any_not_null: [id, n], description: words, anomaly_message_field: t}": "b469d8ea5c03e233937f511a0b9fa148",
    "not_empty: t": "ca8e0af8c9e78043df0fb77ea674018f",
    "unique: {field: id, keep: last, coverage: 90%}": "3a1e04316cfe3e5e099bf03029567226",
    'accepted_values: {field: t, values: [a, " b "], max_failed_rows: 1}': "b77cdb8147707ea832a667f7c5d7e0fe",
    "rejected_values: {fields: [t], values: x}": "3d53aedaa1ebed26b052e5b8e97ae54c",
    "between: {field: n, min: 1, max: 9}": "6935efe532ef51acef820568ee33fa7d",
    "between: {field: id, exclusive_min: 0, exclusive_max: 9}": "914dee7ccb5420e4035fda1d7f93e349",
    "length: {field: t, min: 1, max: 9}": "694824205463939ae458644f4a727f7f",
    "matches: {field: t, pattern: a}": "ca5e411d1ba18b3ee30c8f7897e6dce7",
    "format: {field: t, is: email}": "dcfa736812d5ab0e6f49b27803ae8587",
    "type: {field: n, is: integer, require_rows: true}": "14622e8a2131c0ff5dafe963a8f395d9",
    "not_future: at": "6a8ce5b3a9bc7ffa7bac9793cb58e785",
    "satisfies: n > ${LEAST}  AND t <> 'a b'": "88cc54564943c35151b69b84e48f7d0e",
    "exists_in: {field: n, table: data, to: id}": "c4e6f9894e0d0cced2d39346e758deb6",
    "not_exists_in: {field: n, table: data}": "38f5a62fb11336edcdc639170c5ee7ac",
    "row_count: {min: 1, max: 9, max_change: 20%}": "7d6f718eba038fea499c93fde9b73f73",
    "row_count: {min: 1, filter: n > 1}": "815bf1b046fcf3b832ca76b9d073dbb7",
    "distinct_count: {field: n, min: 1, max: 9}": "8a03cf155fbb1001c3028657b6da2798",
    "required_values: {field: t, values: [a]}": "cc4fc05d9d21020f7cdb80c7b16b8c52",
    "aggregate: {field: n, of: sum, min: 1, max: 9}": "bc81f01022a4e1cd0a2d14d4e28f505f",
    "reconcile: {of: count, table: data, tolerance: 1}": "3a17fe377ec8b9e28b829093aed63dee",
    "sql: {query: SELECT id FROM data, max_failed_rows: 1}": "c7fb80314b150d0805e83b9e0d6736f3",
    "freshness: {field: at, max_age: 2d}": "78ea2e157b549b8127c4187ca183427f",
    "schema: {id: integer, t: text}": "4c933293f3524da23e5c01e3ab89527a",
    "well_formed": "dec3965d1e4cf77918b59c447b286c27",
    "{unique: n, name: by name}": "98857e4b9edc3e2852d6d8f8ae8392e8",
}
SUBJECT_OF_TWINS = "6935efe532ef51acef820568ee33fa7d"
ENDS_OF_TWINS = {
    "between: {field: n, min: 1}": "1e28b2e6a5695da04fd432b11bcfbcb4",
    "between: {field: n, min: 1, on_fail: warn}": "1f548bc80e3893263d6cf83624e664ab",
    "between: {field: n, max: 5}": "5722fb11fb0156958c8054a03dab360e",
    "between: {field: n, max: 6}": "6d91bb78e659993d4f228bcf76c5739d",
    "between: {field: n, max: 6, on_fail: FAIL}": "224b082a1e1089c9da794de9085d67fb",
}


def stored_ids(checks, *arguments):
    data = write("data.csv", "id,n,t,at\n1,2,a,2026-01-01\n")
    suite = "checks:\n" + "".join(f"- {entry}\n" for entry in checks)
    run = check(data, suite, "--history", "history.db", *arguments)
    assert run.status != 2, run
    with closing(sqlite3.connect("history.db")) as history:
        return [row[0] for row in history.execute("SELECT id FROM checks WHERE is_listed ORDER BY position")]


def test_every_rule_keeps_its_id():
    assert dict(zip(IDS, stored_ids(IDS, "--var", "LEAST=7"), strict=True)) == IDS


def test_twins_keep_their_ids():
    assert stored_ids(ENDS_OF_TWINS) == [f"{SUBJECT_OF_TWINS}.{end}" for end in ENDS_OF_TWINS.values()]


def test_a_flag_gives_the_id_of_the_same_check_in_a_suite():
    assert stored_ids([], "--not-null", "id,n", "--min-rows", "1") == [
        IDS["not_null: [id, n]"],
        IDS["row_count: {min: 1, max: 9, max_change: 20%}"],
    ]


def test_the_exclusive_bounds_of_aggregate_are_thresholds():
    assert stored_ids(["aggregate: {field: n, of: sum, exclusive_min: 0, exclusive_max: 5}"]) == [
        IDS["aggregate: {field: n, of: sum, min: 1, max: 9}"]
    ]


def test_the_spacing_of_to_filter_is_no_part_of_an_id():
    conditions = ("id>0", "id > 0", "id > 1")
    ids = stored_ids(f"exists_in: {{field: id, table: data, to_filter: {each}}}" for each in conditions)
    subjects = [each.split(".")[0] for each in ids]
    assert subjects[0] == subjects[1] != subjects[2]

"""`tags[]` and `items[].sku` assert each element, from every source."""

import csv
import json
import math
import random
import sqlite3
from contextlib import closing

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sluice
from sluice import _native
from sluice._frames import Input
from support.command import check, messages, write
from support.command import sluice as command
from support.frame_kinds import ALL_KINDS, connect

ITEM = pa.struct({"sku": pa.string(), "qty": pa.int64(), "sizes": pa.list_(pa.float64())})
SCHEMA = pa.schema({"n": pa.int64(), "tags": pa.list_(pa.string()), "items": pa.list_(ITEM)})

# Each check, and its verdict on an element that is there. Only the first three assert a missing one.
CHECKS = [
    ("not_null", "tags[]", {}, lambda tag: True),
    ("not_null", "items[].sku", {}, lambda sku: True),
    ("not_empty", "tags[]", {}, str.strip),
    ("accepted_values", "tags[]", {"values": ["gift", "é"]}, lambda tag: tag in ("gift", "é")),
    ("rejected_values", "items[].SKU", {"values": ['a"b']}, lambda sku: sku != 'a"b'),
    ("matches", "items[].sku", {"pattern": "A.*"}, lambda sku: sku.startswith("A")),
    ("length", "tags[]", {"max": 1}, lambda tag: len(tag) <= 1),
    ("between", "items[].qty", {"min": 1}, lambda qty: qty >= 1),
    ("between", "items[].sizes[]", {"max": 2}, lambda size: size <= 2),
    ("type", "items[].sizes[]", {"is": "integer"}, lambda size: size % 1 == 0),
]
SUITE = [{rule: {"field": field, **more}} for rule, field, more, _ in CHECKS]


def random_rows():
    draw = random.Random(1)

    def some(make):
        return draw.choice([None, *([draw.choice([None, make(), make()]) for _ in range(n)] for n in range(4))])

    def item():
        sizes = some(lambda: draw.choice([1.0, 1.5, 3.0]))
        return {"sku": draw.choice([None, "A1", 'a"b']), "qty": draw.choice([None, 0, 2]), "sizes": sizes}

    return [{"n": n, "tags": some(lambda: draw.choice(["gift", "é", " "])), "items": some(item)} for n in range(200)]


def elements(row, field):
    found = [row]
    for step in field.lower().split("."):
        found = [each and each[step.removesuffix("[]")] for each in found]
        if step.endswith("[]"):
            found = [element for each in found for element in each or []]
    return found


def counts_by_python(rule, field, passes):
    asserts_missing = rule in ("not_null", "not_empty")
    verdicts = [
        [each is not None and passes(each) for each in elements(row, field) if asserts_missing or each is not None]
        for row in ROWS
    ]
    return sum(map(bool, verdicts)), sum(not all(each) for each in verdicts)


ROWS = random_rows()
TABLE = pa.Table.from_pylist(ROWS, SCHEMA)
AS_TEXT = [[value and json.dumps(value) if value != [] else "[ ]" for value in row.values()] for row in ROWS]
EXPECTED = [counts_by_python(rule, field, passes) for rule, field, _, passes in CHECKS]


def counts(checks):
    return [(each.get("asserted_rows"), each.get("failed_rows")) for each in checks]


def write_lines(*rows):
    return write("t.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def test_files():
    pq.write_table(TABLE, "t.parquet", row_group_size=70)
    with pa.ipc.new_file("t.arrow", SCHEMA) as writer:
        writer.write_table(TABLE)
    with open("t.csv", "w", newline="") as file:
        csv.writer(file).writerows([SCHEMA.names, *AS_TEXT])
    with closing(sqlite3.connect("t.db")) as database, database:
        database.execute("CREATE TABLE t (n, tags, items)")
        database.executemany("INSERT INTO t VALUES (?, ?, ?)", AS_TEXT)
    for location in (write_lines(*ROWS), "t.parquet", "t.arrow", "t.csv", "sqlite:///t.db"):
        for tuning in ("default", "tiny"):
            assert counts(check(location, SUITE, "--table", "t", tuning=tuning).checks) == EXPECTED, location


def test_postgres(postgres):
    postgres.run(
        "DROP TABLE IF EXISTS t; CREATE TABLE t (n int, tags text[], items jsonb);"
        f"INSERT INTO t SELECT * FROM jsonb_populate_recordset(NULL::t, '{json.dumps(ROWS)}')"
    )
    assert counts(check(postgres.url, SUITE, "--table", "t").checks) == EXPECTED


@pytest.mark.parametrize("kind", ALL_KINDS)
def test_frames(kind):
    result = sluice.check(ALL_KINDS[kind](TABLE), SUITE)
    assert counts(result.to_dict()["tables"][0]["checks"]) == EXPECTED


def test_duckdbs_dialect():
    database = connect()
    database.from_arrow(TABLE).create("t")
    engine = _native.Engine(lambda sql: database.sql(sql).to_arrow_table().__arrow_c_stream__())
    held = Input()
    held.data = engine.table("t", "duckdb", "t", SCHEMA.__arrow_c_schema__())
    assert counts(sluice.check(held, SUITE).to_dict()["tables"][0]["checks"]) == EXPECTED
    pq.write_table(TABLE, "t.parquet")
    write("suite.yaml", json.dumps({"checks": SUITE[:4]}))
    queries = command("sql", "t.parquet", "--suite", "suite.yaml", "--dialect", "duckdb").out.split(";\n")[:-1]
    assert [len(database.sql(query).fetchall()) for query in queries] == [failed for _, failed in EXPECTED[:4]]


@pytest.mark.parametrize("other", ["other.csv", "other.parquet"])
@pytest.mark.parametrize("tuning", ["default", "tiny"])
def test_each_element_is_looked_up(other, tuning):
    write("other.csv", "tag,qty\ngift,2\né,5\n")
    pq.write_table(pa.table({"tag": ["gift", "é"], "qty": [2, 5]}), "other.parquet")
    checks = [
        {"exists_in": {"field": "tags[]", "table": "other", "to": "tag"}},
        {"not_exists_in": {"field": "items[].qty", "table": "other", "to": "qty"}},
        {"exists_in": {"field": "items[].qty", "table": "t", "to": "n", "to_filter": "n > 0"}},
    ]
    suite = {"tables": {"t": {"checks": checks}, "other": {}}}
    run = check([f"t={write_lines(*ROWS * 30)}", f"other={other}"], suite, tuning=tuning)
    expected = [
        counts_by_python("exists_in", "tags[]", lambda tag: tag != " "),
        counts_by_python("not_exists_in", "items[].qty", lambda qty: qty != 2),
        counts_by_python("exists_in", "items[].qty", lambda qty: qty > 0),
    ]
    assert counts(run.checks) == [(30 * asserted, 30 * failed) for asserted, failed in expected]
    for anomaly in run.table["anomalies"]:
        for record in anomaly["source_records"]:
            assert "tags" not in record["highlight"] or " " in record["values"]["tags"]


@pytest.mark.parametrize("tags", ["gift", 7, {"a": "gift"}, '["gift"', '["gift"] x', '["gift",]', "[gift]", ""])
def test_a_value_that_is_no_list_fails(tags):
    data = write_lines({"tags": ["gift"], "word": "bad"}, {"tags": tags})
    looks_up = {"not_exists_in": {"field": "tags[]", "table": "t", "to": "word"}}
    run = check(data, {"tables": {"t": {"checks": [{"not_null": "tags[]"}, SUITE[3], looks_up]}}})
    assert counts(run.checks) == [(2, 1)] * 3
    assert messages(run.table) == ["tags is not a list"] * 3


def test_an_element_that_is_no_single_value_fails():
    data = write_lines({"tags": [["bad"]]}, {"tags": [{}]})
    run = check(data, [{"rejected_values": {"field": "tags[]", "values": ["bad"]}}, {"not_empty": "tags[]"}])
    assert counts(run.checks) == [(2, 2), (2, 1)]


def test_the_list_at_fault_is_highlighted():
    data = write_lines({"id": 1, "tags": ["a", None]}, {"id": None, "tags": []}, {"id": 3, "tags": None})
    run = check(data, [{"not_null": ["id", "tags[]"]}])
    assert counts(run.checks) == [(3, 2)]
    assert [each["source_records"][0]["highlight"] for each in run.table["anomalies"]] == [["tags"], ["id"]]


def test_a_column_of_that_very_name_wins():
    data = write("t.csv", 'A title\ntags[],tags\ngift,"[""bad""]"\n')
    assert check(data, [SUITE[3]]).status == 0


@pytest.mark.parametrize(
    ("entry", "error"),
    [
        ({"unique": "tags[]"}, "means each element of tags"),
        ({"aggregate": {"field": "items[].qty", "of": "max", "max": 1}}, "means each element of items"),
        ({"not_null": {"field": "n", "filter": "\"tags[]\" = 'a'"}}, "means each element of tags"),
        ({"not_null": "tag[]"}, "no column is named"),
        ({"between": {"field": "items[].quantity", "min": 1}}, "no element of items has"),
    ],
)
def test_what_cannot_run_is_an_error(entry, error):
    run = check(write_lines(*ROWS), [entry])
    assert run.status == 2
    assert error in run.err


@pytest.mark.parametrize("mask", ["items", "items[]", "items[].sku", "items.sku"])
def test_a_mask_covers_the_elements(mask):
    data = write_lines(*[{"items": [{"sku": "secret", "qty": 0}]}] * 3)
    checks = [{"rejected_values": {"field": "items[].sku", "values": ["secret"]}}, SUITE[7]]
    run = check(data, checks, "--mask", mask, "--failed-rows", "failed.csv")
    assert counts(run.checks) == [(3, 3)] * 2
    with open("failed.csv") as failed:
        assert "secret" not in run.out + run.err + failed.read()


def test_nan_is_a_missing_element():
    frame = pd.DataFrame({"xs": [[1.5, math.nan], [1.5, pd.NA], ["a", 2.5]]})
    assert sluice.check(frame, [{"not_null": "xs[]"}]).checks[0].failed_rows == 2


def test_an_element_in_postgres_is_read_as_its_column_would_be(postgres):
    postgres.run("""
        DROP TABLE IF EXISTS t;
        CREATE TABLE t (codes char(4)[], xs float8[], ns numeric[], closes time);
        INSERT INTO t VALUES ('{ab}', '{1,NaN}', '{NaN}', '24:00'), ('{ab}', '{1}', '{2}', '09:00');
    """)
    checks = [{"accepted_values": {"field": "codes[]", "values": ["ab"]}}, {"not_null": "xs[]"}, {"not_null": "ns[]"}]
    run = check(postgres.url, checks, "--table", "t")
    assert [each["failed_rows"] for each in run.checks] == [0, 1, 1], run


def test_a_member_of_a_list_is_offered_with_its_brackets():
    pq.write_table(pa.table({"items": [[{"sku": "a"}]]}), "t.parquet")
    assert 'write "items[].sku"' in check("t.parquet", [{"not_null": "items.sku"}]).checks[0]["error"]

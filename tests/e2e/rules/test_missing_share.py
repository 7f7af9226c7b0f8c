"""`aggregate` with `of: missing_share`. The cases that hold on every source are in tests/cases/rules."""

import json
import sqlite3

import duckdb
import jsonschema
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import check, messages, sluice, write


def share(field="x", **keys):
    return {"aggregate": {"field": field, "of": "missing_share", **keys}}


@pytest.mark.parametrize(
    ("name", "content", "options", "missing", "rows"),
    [
        ("words.csv", 'id,x\n1,NA\n2,null\n3,\n4,""\n5,a\n6,NaN\n', {}, 4, 6),
        ("declared.csv", "id,x\n1,NA\n2,-\n3,a\n", {"null_values": ["-"]}, 1, 3),
        ("typed.csv", "id,x\n1,many\n2,\n3,4\n", {"types": {"x": "text"}}, 1, 3),
        ("malformed.csv", "id,x\n1,\n2,a,b\n3,a\n", {}, 1, 2),
        ("keys.jsonl", '{"x": null}\n{"id": 2}\n{"x": []}\n{"x": {"a": 1}}\n{"x": 0}\n', {}, 2, 5),
    ],
)
def test_it_counts_what_not_null_does(name, content, options, missing, rows):
    run = check(write(name, content), {**options, "checks": [{"not_null": "x"}, share(max=0)]}, "--no-history")
    not_null, aggregate = run.checks[:2]
    assert (not_null["failed_rows"], not_null["asserted_rows"]) == (missing, rows)
    assert (aggregate["status"], aggregate["observed"]) == ("failed", missing / rows)


@pytest.mark.parametrize(("missing", "keys", "shown"), [(1, {"max": 0}, "0.003%"), (29_999, {"min": 1}, "99.997%")])
def test_a_message_never_rounds_to_none_or_all(missing, keys, shown):
    pq.write_table(pa.table({"x": [None] * missing + [1] * (30_000 - missing)}), "data.parquet", row_group_size=4000)
    run = check("data.parquet", [share(**keys)], "--no-history", "--threads", 3)
    assert f"is {shown} ({missing} of 30000 records)" in messages(run.table)[0]


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ({"max": 5}, 'such as 5% or 0.05, not "5"; for a percentage, write 5%'),
        ({"max": "101%"}, "`max` must be a share from 0 to 100%"),
        ({"min": -0.1}, "`min` must be a share from 0 to 100%"),
        ({"exclusive_max": "2024-01-01"}, "`exclusive_max` must be a share from 0 to 100%"),
        ({"min": 0.5, "max": "5%"}, "`max` is below the lower bound"),
        ({}, "give `min`, `max` or both"),
    ],
)
def test_a_bound_that_is_no_share_is_refused(keys, says):
    run = check(write("data.csv", "id,x\n1,a\n"), [share(**keys)], "--no-history")
    assert run.status == 2
    assert says in run.err


def test_a_mask_does_not_hide_it():
    data = write("data.csv", "id,x\n1,secret\n2,\n")
    run = check(data, [share(max="5%")], "--no-history", "--mask", "x")
    assert run.checks[0]["observed"] == 0.5
    assert "is 50% (1 of 2 records)" in messages(run.table)[0]
    assert "secret" not in run.out


def test_its_printed_sql_gives_the_same_share():
    pq.write_table(pa.table({"id": [1, 2, 3, 4, 5], "x": [None, float("nan"), 1.0, 2.0, None]}), "data.parquet")
    suite = {"tables": {"data": {"source": "data.parquet", "checks": [share(max=0, filter="id < 5")]}}}
    script = sluice("sql", "--suite", write("suite.yaml", json.dumps(suite)), "--dialect", "duckdb").out
    with duckdb.connect() as database:
        database.execute("CREATE VIEW data AS FROM 'data.parquet'")
        assert database.sql(script).fetchall() == [(0.5,)]


def test_the_json_schema_takes_it():
    schema = json.loads(sluice("rules", "--schema").out)
    jsonschema.validate({"checks": [share(exclusive_min=0, exclusive_max="5%")]}, schema)


def test_a_changed_bound_keeps_the_checks_id():
    data = write("data.csv", "id,x\n1,a\n2,\n")
    for keys in ({"max": "60%"}, {"exclusive_max": 0.7}, {"exclusive_min": "1%", "exclusive_max": 0.9}):
        assert check(data, [share(**keys)], "--history", "history.db").status == 0
    with sqlite3.connect("history.db") as history:
        ids = history.execute("SELECT id FROM checks WHERE rule = 'aggregate'").fetchall()
    assert len(ids) == 3
    assert len(set(ids)) == 1


@pytest.mark.parametrize(
    ("bounds", "options", "status", "observed"),
    [
        ({"min": "50%"}, {}, "failed", 0.25),
        ({"exclusive_min": "25%"}, {}, "failed", 0.25),
        ({"max": "50%"}, {}, "failed", 0.75),
        ({"min": "25%", "max": "50%"}, {}, "failed", 0.75),
        ({"min": "25%", "max": "75%"}, {}, "passed", 0.75),
        ({"min": "50%"}, {"null_values": ["NA"]}, "passed", 0.75),
        ({"max": "50%"}, {"null_values": []}, "passed", 0.25),
    ],
)
def test_a_word_that_may_be_text_helps_no_bound(bounds, options, status, observed):
    run = check(write("t.csv", "id,x\n1,NA\n2,NA\n3,\n4,US\n"), {**options, "checks": [share(**bounds)]})
    assert (run.checks[0]["status"], run.checks[0]["observed"]) == (status, observed)


def test_a_bound_with_too_many_decimals_says_so():
    assert "round it to 18 decimals" in check(write("t.csv", "x\n1\n"), [share(max=1 / 300)]).err

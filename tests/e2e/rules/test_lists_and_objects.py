"""A rule on single values is an error on a list or an object, from every source."""

import json

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sluice
from support.command import check, write

ON_SINGLE_VALUES = [
    {"rejected_values": {"field": "tags", "values": ["bad"]}},
    {"accepted_values": {"field": "tags", "values": ["good"]}},
    {"required_values": {"field": "tags", "values": ["good"]}},
    {"matches": {"field": "tags", "pattern": ".*"}},
    {"format": {"field": "tags", "is": "url"}},
    {"length": {"field": "tags", "min": 0}},
    {"between": {"field": "tags", "min": 0}},
    {"type": {"field": "tags", "is": "text"}},
    {"not_future": "tags"},
    {"aggregate": {"field": "tags", "of": "max", "min": 0}},
    {"satisfies": "tags <> 'bad'"},
    {"satisfies": "coalesce(tags, 'none') NOT LIKE 'bad'"},
    {"not_null": {"field": "id", "filter": "tags = 'bad'"}},
    {"unique": {"field": "id", "order_by": "tags"}},
    {"not_exists_in": {"field": "tags", "table": "t", "to": "word"}},
    {"not_exists_in": {"field": "word", "table": "t", "to": "tags"}},
]
ON_ANY_VALUE = [
    {"not_null": "tags"},
    {"not_empty": "tags"},
    {"any_not_null": ["tags"]},
    {"unique": ["id", "tags"]},
    {"satisfies": "tags IS NOT NULL"},
    {"satisfies": "CAST(tags AS text) NOT LIKE '%worse%'"},
]
SUITE = {"tables": {"t": {"checks": ON_SINGLE_VALUES + ON_ANY_VALUE}}}


def assert_errors(run):
    statuses = [each["status"] for each in run.checks]
    assert (run.status, statuses) == (2, ["error"] * len(ON_SINGLE_VALUES) + ["passed"] * len(ON_ANY_VALUE))
    assert all("tags holds a list or an object" in each["error"] for each in run.checks[: len(ON_SINGLE_VALUES)])


def write_lines(rows):
    return write("t.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


@pytest.mark.parametrize("tags", [["bad"], {"kind": "bad"}], ids=["list", "object"])
def test_every_source(tags):
    rows = [{"id": 1, "word": "bad", "tags": tags}]
    table = pa.Table.from_pylist(rows)
    pq.write_table(table, "t.parquet")
    with pa.ipc.new_file("t.arrow", table.schema) as writer:
        writer.write_table(table)
    for location in (write_lines(rows), "t.parquet", "t.arrow"):
        assert_errors(check(location, SUITE, "--no-history"))
    for frame in (table, table.to_pandas()):
        with pytest.raises(sluice.Error, match="tags holds a list or an object"):
            sluice.check(frame, ON_SINGLE_VALUES[:1])
        assert sluice.check(frame, ON_ANY_VALUE).success


@pytest.mark.parametrize(("tuning", "flags"), [("default", []), ("avx2", []), ("default", ["--failed-rows", "f.csv"])])
def test_a_list_that_comes_late(tuning, flags):
    rows = [{"id": n, "word": "bad", "tags": "good" if n < 5000 else ["bad"]} for n in range(5001)]
    assert_errors(check(write_lines(rows), SUITE, "--no-history", *flags, tuning=tuning))


def test_a_list_that_the_filter_leaves_out_does_not_matter():
    data = write_lines([{"id": 1, "tags": "bad"}, {"id": 2, "tags": ["bad"]}])
    run = check(data, [{"rejected_values": {"field": "tags", "values": ["bad"], "filter": "id = 1"}}])
    assert (run.status, run.checks[0]["failed_rows"]) == (1, 1)


def test_types_reads_a_list_as_its_json():
    suite = {"types": {"tags": "text"}, "checks": [{"matches": {"field": "tags", "pattern": r'\["good"\]'}}]}
    run = check(write_lines([{"tags": ["good"]}, {"tags": ["bad"]}]), suite)
    assert (run.status, run.checks[0]["failed_rows"]) == (1, 1)


@pytest.mark.parametrize(("before", "flags"), [(1, []), (5000, []), (1, ["--failed-rows", "f.csv"])])
@pytest.mark.parametrize("late", [[{"x": {"y": "bad"}}], {"x": [{"y": "bad"}]}])
def test_a_field_inside_a_list(late, before, flags):
    data = write_lines([{"a": {"x": {"y": "ok"}}}] * before + [{"a": late}, {"a": []}])
    run = check(data, [{"rejected_values": {"field": "a.x.y", "values": ["bad"]}}, {"not_null": "a.x.y"}], *flags)
    assert "a.x.y holds a list or an object" in run.checks[0]["error"]
    assert run.checks[1]["failed_rows"] == 2


@pytest.mark.parametrize("first", ["ok", None])
@pytest.mark.parametrize("many", [["bad"], {"k": "bad"}, ("bad",), {"bad"}, np.array(["bad"])])
def test_a_collection_among_pandas_objects(first, many):
    frame = pd.DataFrame({"t": [first, many]})
    with pytest.raises(sluice.Error, match="t holds a list or an object"):
        sluice.check(frame, [{"rejected_values": {"field": "t", "values": ["bad"]}}])
    assert sluice.check(frame, [{"unique": "t"}]).success


def relation(sql):
    return duckdb.connect(config={"autoinstall_known_extensions": False}).sql(sql)


def test_a_column_of_the_json_type():
    table = pa.table({"id": [1, 2, 3], "t": pa.array(['"bad"', '[ "bad"\n]', "null"], pa.json_())})
    pq.write_table(table, "t.parquet", store_schema=False)
    rows = relation("""SELECT id, t::json AS t FROM (VALUES (1, '"bad"'), (2, '["bad"]'), (3, 'null')) v(id, t)""")
    rejects = {"field": "t", "values": ["bad"]}
    for data in (table, "t.parquet", rows):
        with pytest.raises(sluice.Error, match="t holds a list or an object"):
            sluice.check(data, [{"rejected_values": rejects}])
        assert not sluice.check(data, [{"rejected_values": {**rejects, "filter": "id = 1"}}]).success
        assert not sluice.check(data, [{"not_null": "t"}]).success
        assert sluice.check(data, [{"unique": "t"}]).success


def test_a_variant_does_not_stop_other_checks():
    rows = relation("SELECT 1 AS id, ['bad']::variant AS t, [1::variant] AS more, NULL::variant AS none")
    assert sluice.check(rows, [{"not_null": "id"}]).success
    assert not sluice.check(rows, [{"not_null": "none"}]).success
    with pytest.raises(sluice.Error, match="t holds a list or an object"):
        sluice.check(rows, [{"rejected_values": {"field": "t", "values": ["bad"]}}])

"""Keywords, results and the frames that come back."""

import copy
import json
import os
import pickle
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pytest

import sluice
from support.command import write
from support.frame_kinds import KINDS, as_rows, as_table, connect

ORDERS = pa.table({"id": [1, 2, 3], "total": [5, None, 7]})
QUARANTINE = [sluice.not_null("total", on_fail="quarantine")]
FORMATS = ["text", "json", "junit", "markdown", "html"]


@pytest.mark.parametrize("key", ["publish", "quarantine", "failed_rows", "report", "history"])
@pytest.mark.parametrize("value", [False, True, 0, "", [False], {}])
def test_what_is_no_path_is_refused(key, value):
    write("t.csv", "id\n1\n")
    with pytest.raises(sluice.Error, match=f"`{key}` takes a path.*dry_run=True"):
        sluice.check("t.csv", not_null="id", **{key: value})
    assert os.listdir() == ["t.csv"]


def test_a_dry_run_tries_a_production_suite_on_a_frame():
    suite = {"source": "orders.csv", "publish": "out.csv", "quarantine": "held.csv", "max_quarantined": 1}
    write("suite.yaml", json.dumps({**suite, "checks": QUARANTINE}))
    result = sluice.check(ORDERS, "suite.yaml", dry_run=True)
    assert (result.success, result.checks[0].status) == (True, "quarantined")
    assert not os.path.exists("out.csv") and not os.path.exists("held.csv")
    with pytest.raises(sluice.Error, match="dry_run=True"):
        sluice.check(ORDERS, "suite.yaml")


def test_strict_closes_the_gate_on_a_warning():
    checks = [sluice.not_null("total", on_fail="warn")]
    assert sluice.check(ORDERS, checks, strict=False).success
    assert not sluice.check(ORDERS, checks, strict=True).success


def test_quote_names_the_quote():
    write("t.csv", "id,name\n1,'a,b'\n")
    assert sluice.check("t.csv", [sluice.accepted_values("name", ["a,b"])], quote="'").success


@pytest.mark.parametrize("timeout", ["90s", "none", 90, 1.5, timedelta(minutes=2)])
def test_a_timeout_is_text_seconds_or_a_timedelta(timeout):
    assert sluice.check(ORDERS, not_null="id", timeout=timeout).success


@pytest.mark.parametrize(("most", "too_much"), [(604_800, 604_801), (timedelta(days=7), timedelta(days=7, seconds=1))])
def test_a_timeout_keeps_its_unit(most, too_much):
    assert sluice.check(ORDERS, not_null="id", timeout=most).success
    with pytest.raises(sluice.Error, match="from 1s to 7d"):
        sluice.check(ORDERS, not_null="id", timeout=too_much)


@pytest.mark.parametrize(
    ("keywords", "says"),
    [
        ({"dryrun": True}, "did you mean 'dry_run'"),
        ({"owner": "me"}, "'owner'; the options are .*dry_run, .*unique"),
        ({"dry_run": "false"}, "True or False"),
        ({"mask": "id", "masked": "total"}, "given twice"),
        ({"timeout": 0.1}, "from 1s"),
    ],
)
def test_a_bad_keyword_says_what_is_wrong(keywords, says):
    with pytest.raises(sluice.Error, match=says):
        sluice.check(ORDERS, not_null="id", **keywords)


@pytest.mark.parametrize(
    "call",
    [
        lambda **report: sluice.check(ORDERS, "absent.yaml", **report),
        lambda **report: sluice.check(ORDERS, not_nul="id", **report),
        lambda **report: sluice.check(ORDERS, not_null="id", publish=False, **report),
        lambda **report: sluice.check(42, not_null="id", **report),
        lambda **report: sluice.check(pl.LazyFrame({"id": ["x"]}).cast(pl.Int8), not_null="id", **report),
        lambda **report: sluice.split("t.csv", QUARANTINE, **report),
    ],
)
def test_no_early_error_leaves_a_green_report(call):
    assert sluice.check(ORDERS, not_null="id", report=["r.json", Path("r.md")]).success
    assert "gate open" in Path("r.md").read_text().lower()
    with pytest.raises(sluice.Error) as caught:
        call(report=["r.json", Path("r.md")])
    report = json.loads(Path("r.json").read_text())
    assert (report["success"], report["error"]) == (False, str(caught.value))
    assert "gate open" not in Path("r.md").read_text().lower()


def test_the_report_of_an_early_error_replaces_no_input():
    write("t.json", '{"id": 1}\n')
    with pytest.raises(sluice.Error, match="unknown option"):
        sluice.check("t.json", not_nul="id", report="t.json")
    assert Path("t.json").read_text() == '{"id": 1}\n'


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
@pytest.mark.parametrize("field", ["id", "total"])
def test_a_result_can_be_pickled(clone, field):
    result = sluice.check(ORDERS, not_null=field)
    twin = clone(clone(result))
    assert [twin.render(each) for each in FORMATS] == [result.render(each) for each in FORMATS]
    assert (bool(twin), twin.to_dict(), twin.checks, repr(twin)) == (
        field == "id",
        result.to_dict(),
        result.checks,
        repr(result),
    )
    assert clone(result.anomalies) == twin.anomalies
    with pytest.raises(sluice.Error, match="holds no data"):
        twin.failed_rows()
    assert copy.copy(result).failed_rows() == result.failed_rows()


def test_a_pickled_failure_keeps_its_result():
    with pytest.raises(sluice.GateFailed) as caught:
        sluice.check(ORDERS, not_null="total").raise_for_failure()
    twin = pickle.loads(pickle.dumps(caught.value))
    assert (str(twin), twin.result.checks[0].failed_rows) == (str(caught.value), 1)


def test_a_failed_schema_is_a_closed_gate_and_no_error():
    checks = [{"schema": {"fields": ["id", "total", "day"]}}, sluice.not_null("day")]
    result = sluice.check(ORDERS, checks)
    assert not result
    for call in (result.raise_for_failure, lambda: sluice.split(ORDERS, checks)):
        with pytest.raises(sluice.GateFailed, match="day is absent"):
            call()


@pytest.mark.parametrize("kind", KINDS)
def test_added_columns_differ_from_the_frames_by_more_than_case(kind):
    frame = KINDS[kind](pa.table({"_ROW": [7, 8], "_failed_checks": ["a", "b"], "total": [1, None]}))
    bad = {"_ROW": 8, "_failed_checks": "b", "total": None, "_row (2)": 2, "_failed_checks (2)": "not_null(total)"}
    assert as_table(sluice.check(frame, QUARANTINE).failed_rows()).to_pylist() == [bad]
    assert as_table(sluice.split(frame, QUARANTINE, max_quarantined=1)[1]).to_pylist() == [bad]


@pytest.mark.parametrize("name", ["table", "sluice_input", "rows", "relation"])
def test_no_duckdb_table_takes_the_place_of_the_input(name):
    database = connect()
    database.execute(f'CREATE TABLE "{name}" AS SELECT 9 AS id, 9 AS total')
    relation = database.from_arrow(ORDERS)
    good, bad = sluice.split(relation, QUARANTINE, max_quarantined=1)
    failed = sluice.check(relation, QUARANTINE).failed_rows()
    parts = {"good": good, "bad": bad, "failed": failed}
    ids = {part: [row["id"] for row in as_rows(rows)] for part, rows in parts.items()}
    assert ids == {"good": [1, 3], "bad": [2], "failed": [2]}
    assert database.sql("SHOW TABLES").fetchall() == [(name,)]
    assert sluice.split(database.sql(f'FROM "{name}"'), QUARANTINE)[0].fetchall() == [(9, 9)]


@pytest.mark.parametrize("settings", [{"access_mode": "read_only"}, {"python_enable_replacements": False}])
def test_rows_come_back_from_a_restricted_duckdb(settings):
    with connect("shop.db") as database:
        database.execute("CREATE TABLE orders AS SELECT nullif(range, 1) AS total FROM range(2)")
    database = connect("shop.db", **settings)
    good, bad = sluice.split(database.table("orders"), QUARANTINE, max_quarantined=1)
    assert (good.fetchall(), bad.fetchall()) == ([(0,)], [(None, 2, "not_null(total)")])
    assert database.sql("SHOW TABLES").fetchall() == [("orders",)]


def test_a_relation_may_repeat_a_name_and_have_unnamed_structs():
    relation = connect().sql("SELECT 1 AS a, '1'::BIT AS a, (1, 'x') AS pair, nullif(range, 1) AS total FROM range(3)")
    good, bad = sluice.split(relation, QUARANTINE, max_quarantined=1)
    assert good.project("#1, #2, pair.v0, pair.v1, total").fetchall() == [(1, "1", 1, "x", 0), (1, "1", 1, "x", 2)]
    assert (bad.columns[:4], len(bad)) == (relation.columns, 1)


def test_types_that_pyarrow_cannot_filter_come_back_in_few_chunks():
    count = 40_000
    texts = pa.array([f"the text of row {row}" for row in range(count)], pa.string_view())
    table = pa.table(
        {
            "total": [row if row % 2 else None for row in range(count)],
            "view": texts,
            "struct": pa.StructArray.from_arrays([texts], ["view"]),
            "runs": pc.run_end_encode(pa.array([row // 3 for row in range(count)])),
        }
    )
    good, bad = sluice.split(table, QUARANTINE, max_quarantined="50%")
    assert good.schema == table.schema
    assert (good.to_pylist(), bad.select(table.column_names).to_pylist()) == (
        table.to_pylist()[1::2],
        table.to_pylist()[::2],
    )
    assert max(column.num_chunks for column in good.columns + bad.columns) < 10


MEMORY = """
import resource, sys
import numpy as np, pyarrow as pa, sluice
from support.frame_kinds import ALL_KINDS

def split(count):
    numbers = np.arange(count)
    frame = ALL_KINDS[sys.argv[1]](pa.table({"total": pa.array(numbers, mask=numbers % 2 == 0), "id": numbers}))
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    checks = [sluice.not_null("total", on_fail="quarantine")]
    halves = sluice.split(frame, checks, max_quarantined="50%")
    print(*map(len, halves), len(sluice.check(frame, checks).failed_rows()))
    print((resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) // 1024)

split(10)
split(2_000_000)
"""


@pytest.mark.parametrize("kind", ["table", "pandas", "polars"])
def test_splitting_every_other_row_takes_memory_like_the_frames(kind):
    paths = os.pathsep.join([str(Path(__file__).parents[2]), *sys.path])
    done = subprocess.run(
        [sys.executable, "-c", MEMORY, kind], capture_output=True, text=True, env={**os.environ, "PYTHONPATH": paths}
    )
    *_, rows, megabytes = done.stdout.splitlines() or [done.stderr]
    assert rows == "1000000 1000000 1000000"
    # The frame has 32 MB.
    assert int(megabytes) < 400

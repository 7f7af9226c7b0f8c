"""The Python package."""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sluice
from sluice import _native
from sluice._options import prepare
from support.case_files import assert_expected, cases, suite_of, tables_of, to_arrow
from support.command import NOW, check, write
from support.engines import in_duckdb
from support.frame_kinds import KINDS, as_rows
from support.quarantine_cases import assert_split, suites_of

ORDERS = pa.table({"id": [1, 2, 2, 4], "total": [5.0, None, 7.0, 8.0], "email": ["a@x", "b@x", "c@x", "d@x"]})
QUARANTINE = [sluice.not_null("total", on_fail="quarantine"), sluice.unique("id", on_fail="quarantine")]


def run_case(case, tables):
    return sluice.check(tables, suite_of(case), now=NOW, max_record_anomalies=0).to_dict()


@pytest.mark.parametrize("case", cases("rules"))
def test_rule_on_frames(case):
    for make in KINDS.values():
        assert_expected(case, run_case(case, {name: make(to_arrow(table)) for name, table in tables_of(case).items()}))


@pytest.mark.parametrize("case", cases("rules", on="duckdb"))
def test_rule_in_duckdbs_dialect(case):
    assert_expected(
        case,
        run_case(case, in_duckdb({name: to_arrow(table) for name, table in tables_of(case).items()})),
        ordered=False,
    )


def test_rows_that_differ_in_duckdbs_dialect():
    database = duckdb.connect()
    old = pa.table({"id": [1, 2, None, 5, 5], "v": [1, 2, 3, 5, 5]})
    new = pa.table({"id": [1, 2, None, 4, 5], "v": [1, 9, 3, 4, 5]})
    inputs = in_duckdb({"old": old, "new": new}, database)
    suite = {"tables": {"old": {}, "new": {"checks": [sluice.matches_table(table="old", key="id")]}}}
    loaded, options = prepare(suite, {})
    run = _native.run(loaded, [each.data for each in inputs.values()], options, True, False)
    rows = database.sql(run.rows_sql(inputs["new"].data, False)).fetchall()
    assert sorted(row[0] for row in rows if row[-1]) == [2, 4, 5]


@pytest.mark.parametrize("case", cases("quarantine"))
def test_quarantine_on_frames(case):
    for make in KINDS.values():
        for suite in suites_of(case):
            assert_split(case, *map(as_rows, sluice.split(make(to_arrow(case)), suite)))


@pytest.mark.parametrize("case", cases("quarantine"))
def test_quarantine_in_duckdbs_dialect(case):
    for suite in suites_of(case):
        database = duckdb.connect()
        data = in_duckdb({"data": to_arrow(case)}, database)["data"].data
        loaded, options = prepare(suite, {})
        run = _native.run(loaded, [data], options, True, True)
        assert run.success, run.render(_native.Format.text)
        rows = database.sql(run.rows_sql(data, True)).to_arrow_table().to_pylist()
        reason = case.get("reason", "_failed_checks")
        assert_split(case, [row for row in rows if not row[reason]], [row for row in rows if row[reason]])


MISSING = [None, np.nan, pd.NA, pd.NaT]
TIMES = st.sampled_from([None, "2024-01-01", "2024-01-01 00:00:00.000000001", "1960-06-01"])
OBJECTS = [
    *MISSING,
    0,
    1,
    1.0,
    True,
    2**70,
    0.5,
    "1",
    "",
    "é",
    "\ud800",
    b"1",
    (1, 2),
    Decimal("1"),
    Decimal("NaN"),
    date(2024, 1, 1),
    datetime(2024, 1, 1),
    datetime(2024, 1, 1, tzinfo=UTC),
]
COLUMNS = {
    "float64": st.sampled_from([0.0, -0.0, 1.5, np.nan, np.inf]),
    "float32": st.sampled_from([0.1, np.nan, 2.0]),
    "float16": st.sampled_from([0.5, np.nan]),
    "complex128": st.sampled_from([1j, 1, np.nan]),
    "int64": st.integers(-2, 2),
    "uint64": st.sampled_from([0, 2**63, 2**64 - 1]),
    "bool": st.booleans(),
    "Int64": st.sampled_from([None, 1, 2**62, 2**62 + 1]),
    "Float64": st.sampled_from([None, 1.5]),
    "boolean": st.sampled_from([None, True, False]),
    "str": st.sampled_from([None, "", "a", "A", "NA"]),
    "string[python]": st.sampled_from([None, "", "a"]),
    "int32[pyarrow]": st.sampled_from([None, 1, 2]),
    "category": st.sampled_from([None, "a", "b", 1]),
    "datetime64[ns]": TIMES,
    "datetime64[ns, Europe/Berlin]": TIMES,
    "timedelta64[s]": st.sampled_from([None, timedelta(1), timedelta(2)]),
    "period[D]": st.sampled_from([None, "2024-01-01", "2024-01-02"]),
    "Sparse[float]": st.sampled_from([np.nan, 1.0]),
    "object": st.sampled_from(OBJECTS),
    "object ": st.sampled_from([*MISSING, "a", "b"]),
}


@pytest.mark.parametrize("dtype", COLUMNS)
@settings(max_examples=40)
@given(
    data=st.data(),
    label=st.sampled_from(["x", 0, 1.5, ("a", "b"), 'a"b ${c}', "a.b"]),
    step=st.sampled_from([1, 2, -1]),
)
def test_the_two_expectations_equal_pandas(dtype, data, label, step):
    series = pd.Series(data.draw(st.lists(COLUMNS[dtype], max_size=12)), dtype=dtype.strip())
    frame = pd.DataFrame({label: series, "odd": [object()] * len(series)}).iloc[1::step]
    column = frame[label]
    missing = int(column.isna().sum())
    # pandas tells None from NaN in an object column, but all kinds of missing are one here.
    copies = int(column.dropna().duplicated().sum()) + max(missing - 1, 0)
    not_null, unique = sluice.expect_column_not_null(frame, label), sluice.expect_column_unique(frame, label)
    assert (not_null, unique) == (
        {"success": missing == 0, "failed_rows": missing},
        {"success": copies == 0, "duplicate_count": copies},
    )
    assert [type(value) for value in (*not_null.values(), *unique.values())] == [bool, int] * 2


@pytest.mark.parametrize("kind", KINDS)
def test_rows_come_back_as_they_came_in(kind):
    frame = KINDS[kind](ORDERS)
    assert sluice.expect_column_unique(frame, "id") == {"success": False, "duplicate_count": 1}
    result = sluice.check(frame, ["well_formed", sluice.not_null("total"), {"unique": "id"}], mask="email")
    assert not result
    assert {each.name: each.status for each in result.checks} == {
        "well_formed": "passed",
        "not_null(total)": "failed",
        "unique(id)": "failed",
    }
    assert result.anomalies[0].source_records == [
        {"row": 2, "values": {"id": 2, "total": None, "email": "<masked>"}, "highlight": ["total"]}
    ]
    failed = result.failed_rows()
    good, bad = sluice.split(frame, QUARANTINE, max_quarantined=1, mask="email")
    assert type(failed) is type(good) is type(bad) is type(frame)
    assert [(row["_row"], row["_failed_checks"], row["email"]) for row in as_rows(failed)] == [
        (2, "not_null(total)", "<masked>"),
        (3, "unique(id)", "<masked>"),
    ]
    assert ([row["email"] for row in as_rows(good)], [row["email"] for row in as_rows(bad)]) == (
        ["a@x", "c@x", "d@x"],
        ["b@x"],
    )
    assert as_rows(sluice.check(frame, not_null="id").failed_rows()) == []


def test_pandas_keeps_its_index_and_is_not_changed():
    frame = ORDERS.to_pandas().set_axis(list("wxxz")).assign(odd=[1, "a", object(), {1}])
    before = frame.copy()
    result = sluice.check(frame, QUARANTINE)
    assert list(result.failed_rows().index) == ["x", "x"]
    assert result.anomalies[0].source_records[0]["values"]["odd"] == "a"
    good, bad = sluice.split(frame, QUARANTINE, max_quarantined="50%")
    pd.testing.assert_frame_equal(good, frame.iloc[[0, 2, 3]])
    pd.testing.assert_frame_equal(frame, before)
    assert list(bad.index) == ["x"]


def test_a_mixed_column_is_checked_value_by_value():
    result = sluice.check(pd.DataFrame({"n": [1, 2.5, "3", "many", None]}), [sluice.between("n", min=2)])
    assert result.checks[0].failed_rows == 2
    assert list(result.failed_rows()["n"]) == [1, "many"]


def test_the_result_is_the_commands():
    write("orders.csv", "id,total\n1,\n1,2\n")
    expected = check("orders.csv", "checks: [not_null: total, unique: id]", "--no-history").json
    result = sluice.check("orders.csv", "suite.yaml", no_history=True, report="r.html")
    assert {**result.to_dict(), "scan": None} == {**expected, "scan": None}
    assert result.failed_rows()["_row"].to_pylist() == [1, 2]
    assert "Gate closed" in result._repr_html_() and os.path.exists("r.html")


def test_tables_by_name_and_options_as_keywords():
    suite = [
        sluice.exists_in("id", "users"),
        sluice.freshness("day", "1d"),
        sluice.accepted_values("id", {1, np.int64(2)}),
        sluice.type("id", is_="integer"),
    ]
    write("orders.csv", "id;day\n1;31.12.2026\n2;-\n")
    result = sluice.check(
        {"orders": "orders.csv", "users": pl.DataFrame({"id": [1]})},
        suite,
        date_format="%d.%m.%Y",
        null_values=["-"],
        now=datetime(2027, 1, 1),
        trim=True,
    )
    assert {each.rule: each.status for each in result.checks} == {
        "exists_in": "failed",
        "freshness": "passed",
        "accepted_values": "passed",
        "type": "passed",
    }


def test_the_two_exceptions():
    with pytest.raises(sluice.GateFailed, match="total has no value in 1 of 4") as caught:
        sluice.check(ORDERS, not_null="total").raise_for_failure()
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    with pytest.raises(sluice.GateFailed, match="max_quarantined"):
        sluice.split(ORDERS, QUARANTINE)
    for call, says in [
        (lambda: sluice.check(ORDERS, not_null="totl"), 'did you mean "total"'),
        (lambda: sluice.expect_column_unique(ORDERS.to_pandas(), "totl"), 'did you mean "total"'),
        (lambda: sluice.check(ORDERS, []), "no checks"),
        (lambda: sluice.check(ORDERS, "absent.yaml"), "cannot open"),
        (lambda: sluice.check(ORDERS, not_nul="id"), "did you mean 'not_null'"),
        (lambda: sluice.check(42, not_null="id"), "cannot check"),
    ]:
        with pytest.raises(sluice.Error, match=says):
            call()


def test_importing_needs_no_other_library():
    code = "import sys, sluice; print([name for name in ('pandas', 'polars', 'pyarrow', 'duckdb', 'numpy') if name in sys.modules])"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_other_threads_run_and_ctrl_c_works(monkeypatch):
    write("t.csv", "a,b\n" + "12345,1\n" * 5_000_000)
    monkeypatch.setenv("SLUICE_BLOCK_BYTES", "2")
    sluice.check(ORDERS, not_null="id", report="r.json")
    # The timer can only fire if the GIL is released.
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        sluice.check("t.csv", unique="a", threads=1, report="r.json")
    assert json.loads(Path("r.json").read_text())["error"] == "interrupted"


def test_a_spent_stream_does_not_pass():
    reader = ORDERS.to_reader()
    assert sluice.expect_column_not_null(reader, "total") == {"success": False, "failed_rows": 1}
    with pytest.raises(sluice.Error, match="only once"):
        sluice.expect_column_unique(reader, "id")


def test_python_values_in_a_check_stay_values():
    colour = Enum("Colour", {"RED": "red"})
    frame = pa.table({"text": ["red", "blue", "${HOME}", "other"], "day": [date(2026, 1, day) for day in (1, 1, 1, 2)]})
    checks = [
        {"accepted_values": {"field": "text", "values": [colour.RED, b"blue", "${HOME}"]}},
        {"accepted_values": {"field": "day", "values": np.array(["2026-01-01"], "datetime64[D]")}},
    ]
    result = sluice.check(frame, checks)
    failed_rows = {check.name: check.failed_rows for check in result.checks}
    assert failed_rows == {"accepted_values(text)": 1, "accepted_values(day)": 1}
    assert [record.row for each in result.anomalies for record in each.source_records] == [4]


@pytest.mark.parametrize(
    "series",
    [
        pd.Series(pd.PeriodIndex(["2026-01", "2026-01", None], freq="M")),
        pd.Series([Decimal(1), 1, "a", Decimal("NaN")]),
        pd.Series(pd.arrays.ArrowExtensionArray(pa.array([1.0, float("nan"), None, None]))),
        pd.Series(pd.arrays.FloatingArray(np.array([1.0, np.nan, 0.0]), np.array([False, False, True]))),
    ],
)
def test_rarer_pandas_types_count_as_in_pandas(series):
    frame = series.to_frame("a")
    assert sluice.expect_column_not_null(frame, "a")["failed_rows"] == series.isna().sum()
    assert sluice.expect_column_unique(frame, "a")["duplicate_count"] == series.duplicated().sum()


def test_a_masked_column_does_not_show_through_the_index():
    frame = ORDERS.to_pandas().set_index("email", drop=False)
    failed = sluice.check(frame, not_null="total", mask="email").failed_rows()
    assert list(failed.index) == ["<masked>"]
    assert "@" not in failed.to_csv()


@pytest.mark.parametrize("kind", ["pandas", "polars", "table"])
def test_added_columns_replace_none_of_the_frames(kind):
    result = sluice.check(KINDS[kind](pa.table({"_row": [7, 8], "total": [1, None]})), not_null="total")
    assert pa.table(result.failed_rows()).select(["_row", "_row (2)"]).to_pylist() == [{"_row": 8, "_row (2)": 2}]
    assert result.anomalies[0].source_records[0].values == {"_row": 8, "total": None}


def test_a_split_relation_keeps_its_connection_and_types():
    database = duckdb.connect()
    database.execute("CREATE TABLE t AS SELECT uuid() AS id, nullif(i, 1) AS total FROM range(3) r(i)")
    good, bad = sluice.split(database.table("t"), QUARANTINE, max_quarantined=1)
    good.insert_into("t")
    assert good.types == database.table("t").types
    assert bad.project("total").fetchall() == [(None,)]
    assert database.table("t").order("total").project("total").fetchall() == [(0,), (0,), (2,), (2,), (None,)]


def test_times_in_an_object_column_stay_distinct():
    noon = pd.Timestamp("2026-01-01 12:00")
    utc = noon.tz_localize("UTC")
    for times, copies in (([noon, noon + pd.Timedelta(1)], 0), ([noon, utc, utc.tz_convert("Asia/Tokyo")], 1)):
        frame = pd.DataFrame({"at": pd.Series(times, dtype=object)})
        assert sluice.check(frame, unique="at").checks[0].duplicate_count == copies == frame["at"].duplicated().sum()


def test_a_split_relation_keeps_the_offsets_of_times():
    relation = duckdb.sql("SELECT TIMETZ '10:00:00+02' AS opens, nullif(range, 1) AS id FROM range(20)")
    good, bad = sluice.split(relation, [sluice.not_null("id", on_fail="quarantine")])
    assert {rows.project("opens::VARCHAR").fetchone()[0] for rows in (good, bad)} == {"10:00:00+02"}


def test_arrow_outlives_the_thread_that_first_needed_it():
    pq.write_table(pa.table({"id": [1, 1]}), "t.parquet")
    code = """import sluice, threading
for _ in range(4):
    thread = threading.Thread(target=lambda: print(sluice.check("t.parquet", unique="id", failed_rows="r.parquet").success))
    thread.start()
    thread.join()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "False\n" * 4)

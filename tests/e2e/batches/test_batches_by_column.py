"""One file or database table, cut into periods by a column."""

import sqlite3
from contextlib import closing

import pyarrow as pa
import pyarrow.csv as pa_csv
import pyarrow.parquet as pq
import pytest

from support.batching import checks_of, ids_in, run_batches, scanned, verdicts, write_suite
from support.command import write

ROWS = [
    (1, "2026-11-01T09:30:00Z", 5),
    (2, "2026-11-02T00:00:00Z", None),
    (3, "2026-11-01T23:59:59Z", 5),
    (4, None, 5),
    (5, "2026-12-31T10:00:00Z", 5),
]
BY_DAY = "{column: at, every: day}"


def write_rows(form, rows):
    """Gives the table's `source`."""
    table = pa.table(dict(zip(("id", "at", "total"), zip(*rows, strict=True), strict=True)))
    if form == "csv":
        pa_csv.write_csv(table, "orders.csv")
    elif form == "parquet":
        pq.write_table(table, "orders.parquet", row_group_size=2)
    else:
        with closing(sqlite3.connect("orders.sqlite")) as database, database:
            database.execute("DROP TABLE IF EXISTS orders")
            database.execute("CREATE TABLE orders (id INTEGER, at TEXT, total INTEGER)")
            database.executemany("INSERT INTO orders VALUES (?, ?, ?)", rows)
        return "sqlite:///orders.sqlite"
    return f"orders.{form}"


@pytest.mark.parametrize("form", ["csv", "parquet", "sqlite"])
def test_a_late_or_changed_row_is_noticed(form):
    write_suite(source=write_rows(form, ROWS), batch=BY_DAY)
    first = run_batches()
    assert verdicts(first) == [("2026-11-01", True), ("2026-11-02", False), ("2026-12-31", True), ("undated", True)]
    assert [scan["tables"][0]["rows"] for scan in first.json["scans"]] == [2, 1, 1, 1]

    mended = [ROWS[0], (2, ROWS[1][1], 5), *ROWS[2:]]
    write_rows(form, mended)
    assert verdicts(run_batches()) == [("2026-11-02", True)]
    write_rows(form, mended[::-1])
    assert scanned(run_batches()) == []
    write_rows(form, [*mended, (6, "2026-11-01T01:00:00Z", None)])
    assert verdicts(run_batches()) == [("2026-11-01", False)]


@pytest.mark.parametrize(
    "every, names",
    [
        ("hour", ["2026-11-01T09", "2026-11-01T23", "2026-11-02T00"]),
        ("week", ["2026-10-26", "2026-11-02"]),
        ("month", ["2026-11"]),
    ],
)
def test_a_period_is_judged_once_it_has_ended(every, names):
    write_suite(source=write_rows("csv", ROWS), batch=f"{{column: at, every: {every}}}")
    assert scanned(run_batches(now="2026-12-31T10:30:00Z")) == [*names, "undated"]


def test_a_day_is_that_of_the_tables_time_zone():
    write_suite(source=write_rows("csv", ROWS[:3]), batch=BY_DAY, keys="timezone: Asia/Tokyo")
    assert [scan["tables"][0]["rows"] for scan in run_batches().json["scans"]] == [1, 2]


def test_each_row_goes_to_its_own_batch_and_keeps_its_number():
    rows = [*ROWS, (6, "2026-11-02T01:00:00Z", 5)]
    keys = "publish: lake/${BATCH}.csv\nquarantine: held/${BATCH}.csv\nmax_quarantined: 100%"
    write_suite(
        "not_null: {field: total, on_fail: quarantine}", source=write_rows("csv", rows), batch=BY_DAY, keys=keys
    )
    run = run_batches()
    assert (run.status, ids_in("lake"), ids_in("held")) == (0, [1, 3, 4, 5, 6], [2])
    assert run.json["scans"][1]["tables"][0]["anomalies"][0]["source_records"][0]["row"] == 2


def test_a_row_that_cannot_be_read_is_in_some_batch():
    write("orders.csv", "id,at,total\n1,2026-11-01,5\n2,soon,5\n3,2026-11-01,5,5\n")
    write_suite(source="orders.csv", batch=BY_DAY)
    run = run_batches()
    assert run.status == 1 and sum(scan["tables"][0]["rows"] for scan in run.json["scans"]) == 3


def test_a_key_is_unique_across_periods():
    rows = [ROWS[0], (1, "2026-11-03T00:00:00Z", 5), (2, "2026-11-04T00:00:00Z", 5)]
    write_suite("unique: {field: id, across: batches}", source=write_rows("parquet", rows), batch=BY_DAY)
    run = run_batches()
    assert verdicts(run) == [("2026-11-01", True), ("2026-11-03", False), ("2026-11-04", True)]
    assert next(iter(checks_of(run.json["scans"][1]).values()))["failed_rows"] == 1


@pytest.mark.parametrize("form", ["csv", "parquet"])
def test_a_row_that_gets_its_time_is_published_once(form):
    unique = "unique: {field: id, across: batches, on_fail: quarantine}"
    keys = f"publish: lake/${{BATCH}}.{form}\nquarantine: held/${{BATCH}}.{form}\nmax_quarantined: 100%"
    write_suite(unique, source=write_rows(form, [ROWS[0], (4, None, 5)]), batch=BY_DAY, keys=keys)
    assert run_batches().status == 0
    write_rows(form, [ROWS[0], (4, ROWS[0][1], 5)])
    run = run_batches()
    assert (run.status, "--batch undated" in run.json["scans"][1]["error"]) == (2, True)
    assert run_batches("--batch", "undated").status == 0
    assert verdicts(run_batches()) == [("2026-11-01", True)]
    read = pq.read_table if form == "parquet" else pa_csv.read_csv
    assert [read(f"lake/{batch}.{form}")["id"].to_pylist() for batch in ("2026-11-01", "undated")] == [[1, 4], []]
    assert scanned(run_batches()) == []


def test_only_the_oldest_periods_may_be_cleared_away():
    days = [(number, f"2026-11-0{number}", 5) for number in (1, 2, 3, 4)]
    write_suite(source=write_rows("csv", days), batch=BY_DAY)
    run_batches()
    write_rows("csv", [days[1], days[3]])
    assert verdicts(run_batches()) == [("2026-11-03", False)]

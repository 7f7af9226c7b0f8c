import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from support import ROOT, check, sluice, write

SUITE = "checks: [row_count: {max_change: 20%}, not_null: a]"


def scan(rows, missing=0, *arguments, name="t.csv"):
    return check(write(name, "a,b\n" + ",1\n" * missing + "1,1\n" * (rows - missing)), SUITE, *arguments)


def test_max_change_compares_with_the_median_of_passing_scans():
    first = scan(100, name="monday.csv")
    assert (first.status, first.checks[0]["status"]) == (0, "warned")
    assert [scan(rows).status for rows in (120, 10, 10, 100, 121, 80)] == [0, 1, 1, 0, 1, 0]
    assert (
        scan(10).table["anomalies"][0]["failed_checks"][0]["message"]
        == "the row count is 10, more than 20% from 100, the median of the last 4 passing scans"
    )
    assert sluice("history", "--accept", 8).status == 0
    assert [scan(rows).status for rows in (11, 100)] == [0, 1]
    assert "no scan #99" in sluice("history", "--accept", 99).err
    assert Path(".sluice/.gitignore").read_text() == "*\n"


def test_reports_say_since_when():
    assert [scan(10, missing).checks[1].get("failing_since") for missing in (0, 1, 2, 0, 1)] == [None, 2, 2, None, 5]
    text = sluice(
        "check", "t.csv", "-s", "suite.yaml", "--report", "r.md", "--report", "r.html", "--report", "r.xml"
    ).out
    assert all(
        "failing since scan" in report
        for report in (text, *(Path(name).read_text() for name in ("r.md", "r.html", "r.xml")))
    )
    assert "not_null(a)  ✓✗✗✓✗✗  failed rows: 0 1 2 0 1 1" in sluice("history").out


def test_parallel_runs_get_distinct_numbers():
    scan(10, 0, "--no-history")
    assert not Path(".sluice").exists()
    with ThreadPoolExecutor(12) as pool:
        runs = list(pool.map(lambda _: sluice("check", "t.csv", "-s", "suite.yaml", "--format", "json"), range(12)))
    assert sorted(run.json["scan"]["id"] for run in runs) == list(range(1, 13))
    assert len(sluice("history", "--format", "json").json["checks"][1]["trend"]) == 12


def test_a_history_that_cannot_be_written_is_a_warning_unless_it_is_needed():
    write(".sluice", "a file is in the way")
    assert scan(10).status == scan(10, 0, "--no-history").status == 2
    run = check("t.csv", "checks: [not_null: a]")
    assert run.status == 0 and "warning: this scan is not recorded" in run.err


def test_another_database_is_left_alone():
    for name, sql in (("other.db", "CREATE TABLE mine (x)"), ("newer.db", "PRAGMA user_version = 99")):
        with closing(sqlite3.connect(name)) as database:
            database.execute(sql)
        before = Path(name).read_bytes()
        assert scan(10, 0, "--history", name).status == 2
        assert Path(name).read_bytes() == before


def test_a_version_1_history_opens_whole():
    shutil.copy(ROOT / "tests/data/history-v1.db", "old.db")
    past = sluice("history", "--history", "old.db", "--format", "json").json
    assert [(each["id"], each["success"], each["accepted"], each["tables"][0]["rows"]) for each in past["scans"]] == [
        (1, True, False, 100),
        (2, False, True, 50),
        (3, False, False, 52),
    ]
    assert [each["failed_rows"] for each in past["checks"][1]["trend"]] == [0, 0, 2]
    run = scan(55, 1, "--history", "old.db")
    assert (run.json["scan"]["id"], run.checks[0]["status"], run.checks[1]["failing_since"]) == (4, "passed", 3)

"""--dry-run gives the verdict of a real run, and writes only reports."""

import contextlib
import os
import sqlite3

import pytest

from support.command import check, write
from support.outputs import SUITE, read

PATHS = ["--publish", "out/t.csv", "--quarantine", "held/t.csv", "--no-history"]


@pytest.mark.parametrize(
    "data, more, status",
    [
        ("id,total\n1,5\n2,\n", [], 0),
        ("id,total\n1,\n2,\n", [], 1),
        ("id,total\n1,5\n2,\n", ["--min-rows", 2], 1),
        ("id,total\n1,5\n", ["--publish", "t.csv"], 2),
        ("id,total\n1,5\n", ["--publish", "t.parquet"], 2),
        ("id,total\n1,5\n", ["--quarantine", "/dev/null/a/t.csv"], 2),
    ],
)
def test_the_verdict_and_the_refusals_are_the_real_runs(data, more, status):
    dry = check(write("t.csv", data), SUITE, *PATHS, *more, "--dry-run")
    assert (dry.status, dry.json["dry_run"], sorted(os.listdir())) == (status, True, ["suite.yaml", "t.csv"])
    real = check("t.csv", SUITE, *PATHS, *more)
    assert real.status == status
    assert [table["checks"] for table in dry.json["tables"]] == [table["checks"] for table in real.json["tables"]]


def test_every_report_says_so_and_claims_no_publication():
    reports = [each for ending in ("xml", "md", "html") for each in ("--report", f"r.{ending}")]
    run = check(
        write("t.csv", "id,total\n1,5\n2,\n"), SUITE, *PATHS, *reports, "--failed-rows", "rows.csv", "--dry-run"
    )
    assert run.json["written"] == [{"role": "failed_rows", "path": "rows.csv", "rows": 1}]
    assert run.table["notes"] == ["without the dry run, 1 row would go to out/t.csv, and 1 to held/t.csv"]
    for text in (read("r.xml"), read("r.md"), read("r.html")):
        assert "This was a dry run" in text and "published" not in text.lower()
    assert "published" not in run.out and len(read("rows.csv").splitlines()) == 2


def test_a_database_can_try_a_suite_that_publishes():
    with contextlib.closing(sqlite3.connect("shop.db")) as database:
        database.executescript("CREATE TABLE t(id, total); INSERT INTO t VALUES (1, 5), (2, NULL)")
    suite = f"publish: out.csv\nquarantine: held.csv\n{SUITE}"
    assert "not a database" in check("sqlite:///shop.db", suite, "--table", "t").err
    run = check("sqlite:///shop.db", suite, "--table", "t", "--dry-run")
    assert (run.status, run.checks[0]["status"], os.path.exists("out.csv")) == (0, "quarantined", False)

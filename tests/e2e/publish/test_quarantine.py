"""Which rows are set aside, and that reports claim no more than that."""

import csv
import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from support.case_files import cases, write_table
from support.command import by_name, check, sluice, write
from support.quarantine_cases import assert_split, suites_of

PATHS = ["--publish", "good.csv", "--quarantine", "bad.csv", "--max-quarantined", "100%"]
READERS = {
    "csv": lambda name: list(csv.DictReader(Path(name).read_text().splitlines())),
    "jsonl": lambda name: [json.loads(line) for line in Path(name).read_text().splitlines()],
    "parquet": lambda name: pq.read_table(name).to_pylist(),
}
REPLAY = "checks: [not_null: {field: total, on_fail: quarantine}, unique: {field: id, on_fail: quarantine}]"


@pytest.mark.parametrize("form", READERS)
@pytest.mark.parametrize("case", cases("quarantine"))
def test_case(case, form):
    for number, suite in enumerate(suites_of(case)):
        good, bad = f"good{number}.{form}", f"bad{number}.{form}"
        run = check(write_table("data", case, form), suite, "--publish", good, "--quarantine", bad, "--no-history")
        assert run.status == 0, run
        assert_split(case, READERS[form](good), READERS[form](bad))


def shown_rows(table, name):
    shapes = [each for each in table["anomalies"] if each["failed_checks"][0]["check"] == name]
    return [record["row"] for each in shapes for record in each["source_records"]]


def test_a_row_that_is_kept_is_not_shown_as_quarantined():
    run = check(write("t.csv", "id,total\n1,\n1,5\n2,7\n2,8\n"), REPLAY, *PATHS)
    unique = run.checks[1]
    assert (run.status, unique["status"], unique["failed_rows"]) == (0, "quarantined", 2)
    assert shown_rows(run.table, "unique(id)") == [4]
    assert "sets aside 1 of these rows" in unique["notes"][0]


def test_a_key_that_sets_nothing_aside_is_not_called_quarantined():
    run = check(write("t.csv", "id,total\n1,\n1,5\n"), REPLAY, *PATHS)
    assert (run.status, by_name(run.checks, "status")) == (
        0,
        {"not_null(total)": "quarantined", "unique(id)": "warned"},
    )
    assert shown_rows(run.table, "unique(id)") == []
    assert Path("good.csv").read_text() == "id,total\n1,5\n"


@pytest.mark.parametrize("other", ["unique: id", "exists_in: {field: id, table: a}"], ids=["at once", "afterwards"])
def test_nothing_is_called_quarantined_when_the_gate_closes_on_another_table(other):
    write("a.csv", "id,total\n1,\n2,5\n")
    write("b.csv", "id\n1\n1\n")
    first = "source: a.csv, publish: good.csv, quarantine: bad.csv, max_quarantined: 1"
    suite = f"tables:\n  a: {{{first}, {REPLAY}}}\n  b: {{source: b.csv, checks: [{other}]}}"
    run = check(None, suite)
    assert (run.status, run.checks[0]["status"]) == (1, "failed")
    assert run.checks[0]["notes"] == ["nothing is set aside, since the gate is closed"]
    assert "quarantined" not in sluice("check", "-s", "suite.yaml").out


def test_a_warning_about_what_is_left_is_shown():
    suite = REPLAY[:-1] + ", row_count: {min: 2, on_fail: warn}]"
    run = check(write("t.csv", "id,total\n1,\n1,5\n"), suite, *PATHS)
    assert (run.status, run.checks[2]["status"]) == (0, "warned")
    assert run.checks[2]["notes"] == ["after quarantine, the row count is 1, not at least 2"]
    assert check("t.csv", suite, *PATHS, "--strict").status == 1
    assert [each["status"] for each in check("t.csv", REPLAY, *PATHS, "--strict").checks] == ["quarantined"] * 2

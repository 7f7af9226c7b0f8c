"""No output, and no word of a failure, replaces a file that is someone else's."""

import os

import pytest

from support.command import check, sluice, write
from support.outputs import files_in, read

DATA = "id,v\n1,a\n2,\n"
HOLD = "max_quarantined: 100%\nchecks: [not_null: {field: v, on_fail: quarantine}]\n"
TABLES = """tables:
  a: {source: a.csv, publish: o.csv, quarantine: q.csv, max_quarantined: 100%,
      checks: [not_null: {field: v, on_fail: quarantine}]}
  b: {source: b.csv, checks: [not_null: id]}
"""
FAILURES = [
    ["--not-null", "id"],
    ["typo.csv", "--not-null", "id"],
    ["a.csv", "--not-null", "typo"],
    ["a.csv", "-s", "absent.yaml"],
    ["-s", "mistyped.yaml"],
]


@pytest.fixture(autouse=True)
def inputs(own_folder):
    for name in ("a.csv", "b.csv", "fix.csv"):
        write(name, DATA)
    write("mistyped.yaml", TABLES.replace("tables", "tabels"))


@pytest.mark.parametrize("arguments", FAILURES)
def test_a_failed_run_leaves_the_users_files(arguments):
    reports = [write("mine.json", '[{"id": 1}]'), write("lines.json", '{"success": 1}\n{"success": 0}\n')]
    os.symlink(write("mine.csv", DATA), "link.csv")
    before = files_in(".")
    outputs = ["--failed-rows", "link.csv", *(f"--report={name}" for name in reports)]
    run = sluice("check", *arguments, *outputs, "--report", "new.json", "--no-history")
    assert run.status == 2 and run.err.count("is left as it was") == 3
    assert '"success": false' in read("new.json")
    os.remove("new.json")
    assert files_in(".") == before


@pytest.mark.parametrize("arguments", [FAILURES[1], FAILURES[3]])
@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl", "rows.parquet"])
def test_it_says_that_it_removed_its_own(arguments, name):
    assert sluice("check", "a.csv", "--not-null", "v", "--failed-rows", name).status == 1
    run = sluice("check", *arguments, "--failed-rows", name)
    assert not os.path.exists(name) and f"{name} held an earlier run's failed rows, and was removed" in run.err


@pytest.mark.parametrize("name", ["r.json", "r.xml", "r.md", "r.html"])
@pytest.mark.parametrize("old", ["", "all green"])
def test_a_report_replaces_what_cannot_be_data(name, old):
    assert sluice("check", "-s", "absent.yaml", "--report", write(name, old)).status == 2
    assert "absent.yaml" in read(name)


def test_a_report_says_that_it_replaces_another():
    for replaces in (False, True):
        assert sluice("check", "-s", "absent.yaml", "--report", "r.json").status == 2
        assert ("replaces the report of an earlier run" in read("r.json")) == replaces


@pytest.mark.parametrize("arguments", FAILURES)
def test_held_rows_are_not_taken_for_failed_rows(arguments):
    assert check(None, TABLES).status == 0
    held = read("q.csv")
    assert (sluice("check", *arguments, "--failed-rows", "q.csv").status, read("q.csv")) == (2, held)


@pytest.mark.parametrize(
    "suite", [TABLES.replace("tables", "tabels"), TABLES + "[", f"publish: o.csv\nquarantine: ${{UNSET}}\n{HOLD}"]
)
def test_nor_are_those_with_no_record_that_a_suite_may_name(suite):
    held = read(write("q.csv", "id,v,_file,_row,_failed_checks\n2,,a.csv,2,not_null(v)\n"))
    assert (check(None, suite, "--failed-rows", "q.csv").status, read("q.csv")) == (2, held)


@pytest.mark.parametrize(
    "more",
    [
        ["--dry-run", "--failed-rows", "a.csv"],
        ["--publish", "a.csv"],
        ["--publish", "z.csv", "--failed-rows", "o.csv"],
        ["--publish", "z.csv", "--quarantine", "o.csv"],
    ],
)
def test_a_stand_in_spares_the_suites_paths(more):
    suite = f"source: a.csv\npublish: {write('o.csv', 'published')}\n{HOLD}"
    run = check("fix.csv", suite, *more)
    assert (run.status, read("a.csv"), read("o.csv")) == (2, DATA, "published") and "cannot write" in run.err
    assert check("fix.csv", suite, "--publish", "o.csv", "--quarantine", "q.csv").status == 0


@pytest.mark.parametrize("option", ["--failed-rows", "--publish"])
def test_another_tables_rows_are_never_replaced(option):
    assert check(None, TABLES, "--table", "a").status == 0
    before = read("o.csv"), read("q.csv")
    for path in ("o.csv", "q.csv"):
        assert "path of a" in check(None, TABLES, "--table", "b", option, path).err
    assert "quarantined rows are held there" in sluice("check", "b.csv", "--not-null", "id", option, "q.csv").err
    assert (read("o.csv"), read("q.csv")) == before


def test_nor_rows_in_a_held_folder_or_moved_aside():
    for name in ("a.csv", "b.csv"):
        assert check(name, HOLD, "--publish", "o.csv", "--quarantine", "q/").status == 0
    for path in ("q/b.csv", f"_earlier/{os.listdir('_earlier')[0]}/a.csv"):
        held = read(path)
        assert (check("fix.csv", HOLD, "--failed-rows", path).status, read(path)) == (2, held)


def test_a_masked_partition_stays_out_of_output_paths():
    paths = ["--mask", "email", "--publish", "o/", "--quarantine", "q/email=SECRET"]
    runs = [check(write("p/email=SECRET/a.csv", DATA + row) and "p", HOLD, *paths) for row in ("", "3,\n")]
    assert runs[1].json["written"][0]["moved_to"].endswith("Z-email=<masked>")
    for option in ("--report", "--failed-rows"):
        runs.append(check("p", HOLD, "--mask", "email", option, "r/email=SECRET/r.txt"))
        assert "cannot write r/email=<masked>/r.txt" in runs[-1].err
    assert not any("SECRET" in run.out + run.err for run in runs)


def test_a_dry_run_says_what_it_would_replace():
    paths = ["--publish", "o.csv", "--quarantine", "q.csv"]
    assert check("a.csv", HOLD, *paths).status == 0
    start = "without the dry run, 1 row would go to o.csv, replacing a file of 9 bytes, and 1 to q.csv, "
    assert [check(name, HOLD, *paths, "--dry-run").table["notes"] for name in ("a.csv", "b.csv")] == [
        [start + "replacing 1 row held from the same input"],
        [start + "moving 1 row held from another input to _earlier/"],
    ]

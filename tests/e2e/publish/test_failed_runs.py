"""A run that cannot finish says so everywhere, and says what it had committed."""

import contextlib
import fcntl
import json
import os
import resource
import signal
import sqlite3
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.command import SLUICE, check, sluice, write
from support.outputs import SUITE, files_in, limited, read, start, waiting_to_commit
from support.terminal import on_terminal
from support.waiting import wait_until

DATA = "id,total\n1,5\n2,\n"
REPORTS = [each for ending in ("json", "xml", "md", "html") for each in ("--report", f"r.{ending}")]
PUBLISH = ["check", "t.csv", "-s", "s.yaml", "--publish", "out.csv", "--quarantine", "held.csv"]


@pytest.fixture(autouse=True)
def inputs(own_folder):
    write("t.csv", DATA)
    write("s.yaml", SUITE)


def assert_reports_failure(says):
    assert says in json.loads(read("r.json"))["error"] and not json.loads(read("r.json"))["success"]
    junit = ElementTree.parse("r.xml").getroot()
    assert junit.get("errors") == "1" and says in junit.find(".//error").get("message")
    for name in ("r.md", "r.html"):
        assert "Gate closed" in read(name) and "the run failed" in read(name) and says in read(name)


@pytest.mark.parametrize(
    "suite, more, says",
    [
        ("checks: [not_nul: id]", [], "unknown rule"),
        ("checks: [not_null: id", [], "invalid YAML"),
        ("checks: [not_null: '${UNSET}']", [], "is not set"),
        ("publish: ${UNSET}/t.csv\nchecks: [not_null: id]", [], "is not set"),
        (None, [], "cannot open"),
        (SUITE, ["--uniq", "id"], "has no option"),
        (SUITE, ["--threads", "many"], "--threads"),
        (SUITE, ["--memory-limit", "lots"], "the memory limit"),
        (SUITE, ["--mask", "absent"], "matches no column"),
        (SUITE, ["--publish", "t.csv"], "one of the inputs"),
        (SUITE, ["--report", "r.pdf"], "must end with"),
        (SUITE, ["--publish", "t.csv/below.csv", "--quarantine", "held.csv"], "Not a directory"),
    ],
)
def test_no_green_report_outlives_a_failed_run(suite, more, says):
    outputs = [*REPORTS, "--failed-rows", "rows.csv"]
    assert sluice("check", "t.csv", "--not-null", "id", *outputs).status == 0
    path = "absent.yaml" if suite is None else write("s.yaml", suite)
    run = sluice("check", "t.csv", "-s", path, *more, *outputs, "--format=json")
    assert (run.status, run.json["success"], run.err.count(says)) == (2, False, 1) and says in run.json["error"]
    assert_reports_failure(says)
    assert (os.path.exists("rows.csv"), read("t.csv")) == (False, DATA)


@pytest.mark.parametrize("form", ["junit", "markdown", "html"])
def test_every_format_says_why(form):
    assert "cannot open absent.yaml" in sluice("check", "t.csv", "-s", "absent.yaml", "--format", form).out


def test_a_bad_format_is_reported_too():
    assert sluice(*PUBLISH, *REPORTS, "--format", "pdf").status == 2
    assert_reports_failure("--format")


def test_failed_rows_do_not_outlive_a_table_that_cannot_be_read():
    assert sluice("check", "t.csv", "--not-null", "total", "--failed-rows", "rows.csv").status == 1
    assert sluice("check", "absent.csv", "--not-null", "total", "--failed-rows", "rows.csv").status == 2
    assert not os.path.exists("rows.csv")


@pytest.mark.parametrize("option", ["--report", "--failed-rows"])
@pytest.mark.parametrize(
    "suite, more",
    [
        ("checks: [not_nul: id]", ["in/d.json"]),
        ("checks: [not_nul: id]", ["d=in/d.json"]),
        ("checks: [not_nul: id]", ["in"]),
        ("checks: [not_nul: id]", ["links"]),
        ("checks: [not_null: id]", ["links"]),
        ("checks: [not_null: id]", ["in/d.json", "--uniq"]),
        ("source: in/*.json\nchecks: [not_nul: id]", []),
        ("sorce: in/d.json\nchecks: [not_null: id]", []),
        ("source: ${UNSET}/d.json\nchecks: [not_null: id]", []),
        ("source: in/d.json\nchecks: [not_null: id", []),
        ("source: t.csv\npublish: in/d.json\nchecks: [not_nul: id]", []),
        ("tables: {a: {source: t.csv, checks: [not_nul: id]}, b: {source: in/d.json}}", ["--table", "a"]),
    ],
)
def test_word_of_a_failure_never_replaces_data(suite, more, option):
    write("in/d.json", '[{"id": 1}]')
    os.mkdir("links")
    os.symlink("../in/d.json", "links/d.json")
    assert sluice("check", *more, "-s", write("s.yaml", suite), option, "in/d.json").status == 2
    assert read("in/d.json") == '[{"id": 1}]'


def test_nor_the_suite():
    assert sluice("check", "t.csv", "-s", write("s.json", '{"chekcs": []}'), "--report", "s.json").status == 2
    assert read("s.json") == '{"chekcs": []}'


def test_a_report_with_no_room_stops_the_commit():
    assert sluice("check", "t.csv", "--not-null", "id", *REPORTS).status == 0
    run = sluice(
        *PUBLISH, *REPORTS, "--no-history", "--format", "json", preexec_fn=limited(resource.RLIMIT_FSIZE, 4000)
    )
    assert (run.status, sorted(os.listdir())) == (2, ["r.json", "r.md", "r.xml", "s.yaml", "t.csv"])
    assert "cannot write r.html" in json.loads(read("r.json"))["error"]
    assert "written" not in run.json and "published_rows" not in run.table and run.checks[0]["status"] == "failed"


@pytest.mark.parametrize(
    "blocked, committed", [("held.csv", []), ("out.csv", ["held.csv"]), ("r.md", ["held.csv", "out.csv"])]
)
def test_a_commit_that_fails_says_what_went_before(blocked, committed):
    arguments = [*PUBLISH, "--report", "r.json", "--report", "r.md", "--format", "json"]
    with waiting_to_commit(*arguments, first="held.csv", last="out.csv") as process:
        os.mkdir(blocked)
    out, err = process.communicate()
    assert (process.returncode, json.loads(out)) == (2, json.loads(read("r.json")))
    assert [each["path"] for each in json.loads(out).get("written", [])] == committed
    assert [name for name in ("held.csv", "out.csv") if os.path.isfile(name)] == committed
    assert [name for name in ("held.csv", "out.csv") if name in err.partition("already")[2]] == committed
    assert ("published_rows" in out) == ("out.csv" in committed)

    os.rmdir(blocked)
    was_cut_short = committed == ["held.csv"]
    assert ("cut short" in sluice(*PUBLISH[:4], "--publish", "out.csv").err) == was_cut_short
    assert ["cut short" in sluice(*PUBLISH).err for _ in range(2)] == [was_cut_short, False]


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_standard_output_that_fails_after_the_commit(redirection):
    done = subprocess.run(["sh", "-c", f'"$@" {redirection}', "sh", SLUICE, *PUBLISH], capture_output=True, text=True)
    assert (done.returncode, read("out.csv")) == (2, "id,total\n1,5\n")
    assert "standard output" in done.stderr and "published 1 row of t to out.csv" in done.stderr
    with contextlib.closing(sqlite3.connect(".sluice/history.db")) as history:
        assert history.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_with_no_way_to_speak_the_status_does_not_deny_a_commit():
    with open("/dev/full", "w") as full:
        assert (start(*PUBLISH, stdout=full, stderr=full).wait(), os.path.exists("out.csv")) == (0, True)


def test_ctrl_c_before_the_commit():
    assert sluice("check", "t.csv", "--not-null", "id", *REPORTS).status == 0
    with waiting_to_commit(*PUBLISH, *REPORTS, first="held.csv", last="out.csv") as process:
        process.send_signal(signal.SIGINT)
        process.communicate()
    assert (process.returncode, [name for name in os.listdir() if ".csv" in name]) == (-signal.SIGINT, ["t.csv"])
    assert_reports_failure("interrupted")


def test_ctrl_c_after_the_commit():
    reading, writing = os.pipe()
    os.write(writing, bytes(fcntl.fcntl(writing, fcntl.F_GETPIPE_SZ)))
    process = start(*PUBLISH, stdout=writing)
    wait_until(lambda: os.path.exists("out.csv"))
    process.send_signal(signal.SIGINT)
    assert "published 1 row of t to out.csv" in process.communicate()[1] and process.returncode == -signal.SIGINT
    os.close(reading)
    os.close(writing)


def test_the_next_run_removes_a_killed_runs_copies_but_not_a_live_ones():
    arguments = ["check", "t.csv", "-s", "s.yaml", "--publish", "out/", "--quarantine", "held.csv"]
    closed = [*arguments, "--unique", "id", "--max-rows", "1"]

    def copies():
        return sorted(name for name in os.listdir() if ".sluice-" in name)

    with waiting_to_commit(*arguments, first="held.csv", last="out") as process:
        live = copies()
        assert (sluice(*closed).status, copies(), len(live)) == (1, live, 3)
        process.kill()
        process.communicate()
    run = sluice(*closed)
    assert (run.status, copies(), run.err) == (1, [], "")


@pytest.mark.parametrize("ending", [".csv", "/"])
def test_runs_at_once_never_mix_their_outputs(ending):
    for run in range(4):
        write(f"{run}/t.csv", f"id,total\n{run},5\n{run},\n")
    paths = ["--publish", f"out/t{ending}", "--quarantine", f"held/t{ending}", "--no-history"]
    name = "t.csv" if ending == ".csv" else "t/t.csv"
    for _ in range(8):
        runs = [start("check", f"{run}/t.csv", "-s", "s.yaml", *paths) for run in range(4)]
        assert [(each.communicate()[1], each.returncode) for each in runs] == [("", 0)] * 4
        assert read(f"out/{name}").splitlines()[1][0] == read(f"held/{name}").splitlines()[1][0]
    assert set(os.listdir("out")) <= {"t.csv", "t", ".t.sluice"}
    held = [text for path, text in files_in("held").items() if not Path(path).name.startswith(".")]
    assert {text.splitlines()[1][:1] for text in held} == {b"0", b"1", b"2", b"3"}


BROKEN = """tables:
  a: {source: absent.csv, checks: [not_null: id, unique: id]}
  b: {source: t.csv, checks: [exists_in: {field: id, table: a, to: id}]}
  c: {source: absent.csv, checks: [not_null: id]}
"""


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_an_error_is_told_once(form):
    run = sluice("check", "-s", write("s.yaml", BROKEN), "--format", form)
    assert (run.out.count("cannot open absent.csv"), run.err.count("cannot open absent.csv")) == (1, 1)


@pytest.mark.parametrize("suite, says", [(BROKEN, "cannot open"), ("checks: [not_nul: id]", "unknown rule")])
def test_and_once_on_a_terminal(suite, says):
    assert on_terminal("check", "-s", write("s.yaml", suite)).count(says) == 1


@pytest.mark.parametrize("command", [["init", "t.csv"], ["import", "schema.yml"]])
def test_a_suite_is_written_whole_or_not_at_all(command):
    write("schema.yml", "version: 2\nmodels: [{name: t, columns: [{name: id, tests: [unique]}]}]")
    before = files_in(".")
    run = sluice(*command, "-o", "new.yaml", preexec_fn=limited(resource.RLIMIT_FSIZE, 10))
    assert (run.status, files_in(".")) == (2, before) and "File too large" in run.err
    assert sluice(*command, "-o", "new.yaml").status == 0 and "unique" in read("new.yaml")


@pytest.mark.parametrize("url", ["s3://key:hush@b/x", "s3:/b/x", "file:///x"])
def test_no_output_is_a_url(url):
    runs = [
        check("t.csv", SUITE, "--no-history", *arguments)
        for arguments in (
            ["--report", f"{url}.pdf"],
            ["--failed-rows", f"{url}.csv"],
            ["--publish", f"{url}.csv"],
            ["--publish", "out.csv", "--quarantine", f"{url}.csv"],
        )
    ]
    for run in [*runs, sluice("init", "t.csv", "-o", f"{url}.yaml")]:
        assert run.status == 2 and "must be local paths" in run.err and "hush" not in run.out + run.err
    assert sorted(os.listdir()) == ["s.yaml", "suite.yaml", "t.csv"]

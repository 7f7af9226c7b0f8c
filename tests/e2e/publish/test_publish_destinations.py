"""Where rows may be published, and what becomes of what stood there."""

import os
import resource
from pathlib import Path

import pytest

from support.command import check, write
from support.outputs import files_in, limited
from support.publishing import GOOD, PATHS, SUITE


def test_many_files_mirror_and_a_foreign_file_is_never_deleted():
    write("in/day=1/a.csv", f"id,total\n{GOOD}")
    write("in/day=2/a.csv", "id,total\n1,5\n2,5\n")
    arguments = ["--publish", "out", "--quarantine", "held"]
    assert check("in", SUITE, *arguments).status == 0
    assert files_in("out") == {"day=1/a.csv": f"id,total\n{GOOD}".encode(), "day=2/a.csv": b"id,total\n1,5\n"}
    os.remove("in/day=1/a.csv")
    assert check("in", SUITE, *arguments).status == 0
    assert list(files_in("out")) == list(files_in("held")) == ["day=2/a.csv"]
    write("out/day=2/notes.txt", "mine")
    before = files_in("out")
    run = check("in", SUITE, *arguments)
    assert (run.status, files_in("out")) == (2, before)
    assert "notes.txt, which Sluice did not publish" in run.err


@pytest.mark.parametrize(
    "data, arguments, says",
    [
        ("in/t.csv", ["--publish", "in/t.csv"], "one of the inputs"),
        ("in/t.csv", ["--publish", "link.csv"], "one of the inputs"),
        ("in/t.csv", ["--failed-rows", "./in/../in/t.csv"], "one of the inputs"),
        ("in/t.csv", ["--publish", "in"], "one of the inputs"),
        ("in/*.csv", ["--publish", "in/next.csv"], "one of the inputs"),
        ("in/**/*.csv", ["--publish", "in/out.csv"], "one of the inputs"),
        ("in/**/*.csv", ["--publish", "in/a/b/out.csv"], "one of the inputs"),
        ("in/**/*.csv", ["--publish", "in/out/"], "one of the inputs"),
        ("in/**/*.csv", ["--publish", "a.csv", "--quarantine", "in/held.csv"], "one of the inputs"),
        ("in/**/*.csv", ["--failed-rows", "in/rows.csv"], "one of the inputs"),
        ("i*", ["--report", "in/r.json"], "one of the inputs"),
        ("in", ["--publish", "in/out"], "being checked"),
        ("in/t.csv", ["--publish", "a.csv", "--quarantine", "a.csv"], "another output"),
        ("in/t.csv", ["--publish", "a.parquet"], "input's format"),
        ("in/t.csv", ["--quarantine", "a.csv"], "needs `publish`"),
        ("in/t.csv", ["--publish", "pipe"], "not an ordinary file"),
        ("in/t.csv", ["--report", "a.pdf"], "must end with"),
    ],
)
def test_unsafe_outputs_are_refused(data, arguments, says):
    write("in/t.csv", f"id,total\n{GOOD}")
    os.symlink("in/t.csv", "link.csv")
    os.mkfifo("pipe")
    run = check(data, SUITE, *arguments)
    assert (run.status, files_in("in")) == (2, {"t.csv": f"id,total\n{GOOD}".encode()})
    assert says in run.err


def test_a_replaced_file_stays_private():
    os.chmod(write("good.csv", "old"), 0o600)
    assert check(write("t.csv", f"id,total\n{GOOD}"), SUITE, *PATHS).status == 0
    assert os.stat("good.csv").st_mode & 0o777 == 0o600


def test_an_output_is_kept_from_tables_that_the_run_leaves_out():
    write("t.csv", f"id,total\n{GOOD}")
    suite = "tables:\n  a: {source: t.csv, checks: [unique: id]}\n  b: {source: 'b/**/*.csv', checks: [unique: id]}"
    assert "one of the inputs" in check(None, suite, "--table", "a", "--publish", "b/t.csv").err
    assert check(None, suite, "--table", "a", "--publish", "c/t.csv").status == 0


def test_one_table_may_feed_the_next():
    write("raw.csv", "id\n1\n")
    suite = """tables:
      raw: {source: raw.csv, publish: lake/clean.csv, checks: [not_null: id]}
      clean: {source: %s, checks: [unique: id]}"""
    assert [check(None, suite % "lake/clean.csv", "--table", name).status for name in ("raw", "clean")] == [0, 0]
    assert check(None, suite % "lake/*.csv", "--table", "raw").status == 2


def test_what_a_replaced_folder_held_stays_private():
    def access(name):
        facts = os.stat(name)
        return facts.st_mode & 0o777, facts.st_uid, facts.st_gid

    for name in ("day=1/a.csv", "day=1/b.csv"):
        write(f"in/{name}", "id,total\n1,5\n")
    assert check("in", "checks: [not_null: id]", "--publish", "out").status == 0
    modes = {"out": 0o750, "out/day=1": 0o700, "out/day=1/a.csv": 0o600, "out/day=1/b.csv": 0o640}
    for name, mode in modes.items():
        os.chmod(name, mode)
        if os.geteuid() == 0:
            os.chown(name, 4321, 8765)
    before = {name: access(name) for name in modes}
    write("in/day=2/c.csv", "id,total\n1,5\n")
    assert check("in", "checks: [not_null: id]", "--publish", "out").status == 0
    assert {name: access(name) for name in modes} == before
    assert (access("out/day=2"), access("out/day=2/c.csv")) == (before["out/day=1"], before["out/day=1/a.csv"])


@pytest.mark.parametrize("length", [48, 250])
def test_folders_with_long_names_have_their_own_lists(length):
    write("in/a.csv", f"id,total\n{GOOD}")
    for _ in range(3):
        assert check("in", SUITE, "--publish", "x" * length + "good", "--quarantine", "x" * length + "bad").status == 0


def test_the_first_releases_list_is_honoured():
    name = "x" * 60
    facts = os.stat(write(f"{name}/old.csv", "id\n1\n"))
    write(f".{name[:48]}.sluice", '"old.csv" 5 {}.{}'.format(*divmod(facts.st_mtime_ns, 10**9)))
    write("in/a.csv", f"id,total\n{GOOD}")
    assert (check("in", SUITE, "--publish", name).status, os.listdir(name)) == (0, ["a.csv"])


@pytest.mark.parametrize("ending", ["/t.csv", "/t/"])
def test_more_tables_than_descriptors(ending):
    write("t.csv", "id,total\n1,5\n2,\n")
    keys = {"source": "t.csv", "max_quarantined": 1, "checks": [{"not_null": "total", "on_fail": "quarantine"}]}
    tables = {f"t{n}": {**keys, "publish": f"out/{n}{ending}", "quarantine": f"held/{n}{ending}"} for n in range(45)}
    run = check(None, {"tables": tables}, preexec_fn=limited(resource.RLIMIT_NOFILE, 32))
    assert (run.status, len(run.json["written"]), len(list(Path("out").rglob("t.csv")))) == (0, 90, 45)


@pytest.mark.parametrize(
    "data, publish, expected",
    [
        ("p/day=1", "out", "out/day=1/a.csv"),
        ("p/day=1/*.csv", "out", "out/day=1/a.csv"),
        ("p/day=1/a.csv", "out/", "out/day=1/a.csv"),
        ("p/day=1", "out/day=1", "out/day=1/a.csv"),
        ("p", "out/day=1", "out/day=1/a.csv"),
        ("p/day=1/a.csv", "out/day=1/b.csv", "out/day=1/b.csv"),
        ("p/day=1", "out/day=2", "out/day=2/day=1/a.csv"),
    ],
)
def test_a_partition_is_kept_and_not_repeated(data, publish, expected):
    write("p/day=1/a.csv", "id\n1\n")
    suite = "checks: [between: {field: day, max: 1}]"
    assert check(data, suite, "--publish", publish).status == 0
    assert ([str(path) for path in Path("out").rglob("*.csv")], check(publish, suite).status) == ([expected], 0)


def test_one_file_cannot_drop_a_partition_that_is_checked():
    data = write("p/day=1/a.csv", "id\n1\n")
    assert "only a partition folder" in check(data, "checks: [not_null: day]", "--publish", "a.csv").err
    assert check(data, "checks: [not_null: id]", "--publish", "a.csv").status == 0

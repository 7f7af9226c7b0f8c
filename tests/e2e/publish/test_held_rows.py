"""Rows in quarantine are never erased."""

import gzip
import os
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest

from support.command import check, sluice, write
from support.outputs import SUITE, files_in, read

BAD_DAY = "id,total\n1,5\n2,\n"
CLEAN_DAY = "id,total\n3,5\n4,6\n"
FILES = ["--publish", "out/t.csv", "--quarantine", "held/t.csv"]


def held_entry(run):
    assert run.status == 0, run
    return next(each for each in run.json["written"] if each["role"] == "quarantine")


@pytest.mark.parametrize(
    "name, content",
    [("t.csv", CLEAN_DAY), ("t.csv", BAD_DAY.replace("5", "6")), ("u.csv", BAD_DAY)],
    ids=["a clean day", "other bytes with the same bad row", "another path"],
)
def test_rows_of_another_input_move_aside(name, content):
    check(write("t.csv", BAD_DAY), SUITE, *FILES)
    before = read("held/t.csv")
    entry = held_entry(check(write(name, content), SUITE, *FILES))
    assert (entry["replaced"], Path(entry["moved_to"]).parent) == (
        "1 row held from another input",
        Path("held/_earlier"),
    )
    assert list(files_in("held/_earlier").values()) == [before.encode()] == [Path(entry["moved_to"]).read_bytes()]


def test_a_rerun_on_the_same_input_just_replaces():
    for suite in (SUITE, SUITE, "checks: [not_null: id]", SUITE):
        assert "moved_to" not in held_entry(check(write("t.csv", BAD_DAY), suite, *FILES))
    assert not os.path.exists("held/_earlier")


def test_every_days_rows_are_kept_and_never_read_as_input():
    for day in range(4):
        sluice("check", "-", "-s", write("s.yaml", SUITE), *FILES, stdin=f"id,total\n9,5\n{day},\n".encode())
    kept = files_in("held/_earlier")
    assert [kept[name].splitlines()[1][:1] for name in sorted(kept, key=kept.get)] == [b"0", b"1", b"2"]
    assert check("held", None, "--not-null", "id").table["rows"] == ds.dataset("held", format="csv").count_rows() == 1


def put(name, ids, totals):
    table = pa.table({"id": ids, "total": pa.array(totals, pa.int64())})
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    if name.endswith("parquet"):
        pq.write_table(table, name)
    elif "jsonl" in name:
        text = "".join(f'{{"id":{row["id"]},"total":{row["total"] or "null"}}}\n' for row in table.to_pylist())
        write(name, gzip.compress(text.encode()) if name.endswith("gz") else text)
    else:
        write(name, "id,total\n" + "".join(f"{row['id']},{row['total'] or ''}\n" for row in table.to_pylist()))


@pytest.mark.parametrize("recorded", [True, False], ids=["recorded", "as the first release left it"])
@pytest.mark.parametrize("folder", [True, False])
@pytest.mark.parametrize("ending", ["csv", "jsonl", "jsonl.gz", "parquet"])
def test_only_what_holds_rows_is_kept(ending, folder, recorded):
    data, name = ("in", "t") if folder else (f"in/a.{ending}", f"t.{ending}")
    moved = []
    for day, totals in enumerate([[5, None], [5, 6], [7, 8]]):
        put(f"in/a.{ending}", [day, 9], totals)
        before = files_in(f"held/{name}") if folder else files_in("held").get(name)
        entry = held_entry(check(data, SUITE, "--publish", f"out/{name}", "--quarantine", f"held/{name}"))
        moved.append("moved_to" in entry)
        if moved[-1]:
            assert before == (files_in(entry["moved_to"]) if folder else Path(entry["moved_to"]).read_bytes())
        if not recorded:
            Path(f"held/.{name}.sluice.held").unlink(missing_ok=True)
    assert moved == [False, True, False]


@pytest.mark.parametrize(
    "content, kept",
    [("id,total\n7,\n", True), ("7,8\n", True), (b"\xff\x00", True), ("id,total\n", False), ("", False)],
)
def test_a_file_that_sluice_did_not_write(content, kept):
    write("held/t.csv", content)
    assert ("moved_to" in held_entry(check(write("t.csv", CLEAN_DAY), SUITE, *FILES))) == kept


def test_held_rows_that_were_edited_are_kept():
    check(write("t.csv", BAD_DAY), SUITE, *FILES)
    edited = read(write("held/t.csv", read("held/t.csv").replace("2,,", "2,40,")))
    assert read(held_entry(check("t.csv", SUITE, *FILES))["moved_to"]) == edited


def test_nothing_is_committed_if_they_cannot_be_kept():
    check(write("t.csv", BAD_DAY), SUITE, *FILES)
    write("held/_earlier", "in the way")
    before = files_in("held"), files_in("out")
    run = check(write("t.csv", CLEAN_DAY), SUITE, *FILES)
    assert (run.status, (files_in("held"), files_in("out"))) == (2, before)


@pytest.mark.parametrize(
    "data, publish", [("held/_earlier/*.csv", "out/t.csv"), ("held/_earlier", "out/t.csv"), ("t.csv", "held/_earlier/")]
)
def test_they_never_move_among_inputs_or_outputs(data, publish):
    os.makedirs("held/_earlier")
    write("t.csv", BAD_DAY)
    if data != "t.csv":
        shutil.copy("t.csv", "held/_earlier/old.csv")
    run = check(data, SUITE, "--publish", publish, "--quarantine", "held/t.csv")
    assert run.status == 2 and "_earlier/ beside held/t.csv" in run.err

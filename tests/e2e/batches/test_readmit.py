"""Corrected rows go from the quarantine to what is published, once."""

import json
import subprocess

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sluice as library
from support.batching import (
    DESTINATIONS,
    day,
    ids_in,
    land,
    rows_in,
    run_batches,
    scanned,
    write_corrections,
    write_suite,
)
from support.command import SLUICE, sluice, write
from support.outputs import files_in

SET_ASIDE = "not_null: {field: total, on_fail: quarantine}"


@pytest.fixture
def held():
    """Rows 201 and 202."""
    write_suite(SET_ASIDE, "unique: {field: id, across: batches}", keys=DESTINATIONS)
    land(1)
    land(2, missing=[201, 202])
    assert run_batches().status == 0
    return rows_in("held")


def test_corrected_rows_are_published_without_the_added_columns(held):
    run = sluice("readmit", "orders", write_corrections(held[:1], total=9))
    assert run.status == 0, run
    assert rows_in(f"lake/dt={day(2)}") == [{"id": "203", "total": "5"}, {"id": "201", "total": "9"}]
    assert (ids_in("held"), scanned(run_batches())) == ([202], [])


def test_running_the_batch_again_neither_loses_nor_doubles_them(held):
    sluice("readmit", "orders", "--batch", day(2), write_corrections(held[:1], total=9))
    land(2, [204], name="0-late.csv")
    for arguments in ([], ["--batch", day(2)]):
        assert run_batches(*arguments).status == 0
        assert (ids_in(f"lake/dt={day(2)}"), ids_in("held")) == ([201, 203, 204], [202])
    land(2)
    assert run_batches().status == 0
    assert (ids_in(f"lake/dt={day(2)}"), ids_in("held")) == ([201, 202, 203, 204], [])


@pytest.mark.parametrize(
    "cells, status",
    [({}, 1), ({"total": 9, "id": 203}, 1), ({"total": 9, "id": 101}, 1), ({"total": 9, "_row": 3}, 2)],
    ids=["still missing", "a key of this batch", "a key of another", "not held"],
)
def test_one_bad_row_changes_nothing(held, cells, status):
    before = files_in("lake"), files_in("held")
    fixed = write_corrections([{**held[0], "total": 9}, {**held[1], **cells}])
    assert sluice("readmit", "orders", fixed).status == status
    assert (files_in("lake"), files_in("held")) == before


def test_a_row_is_readmitted_only_once(held):
    fixed = write_corrections(held, total=9)
    assert library.readmit(fixed, suite="sluice.yaml").success
    assert sluice("readmit", "orders", fixed).status == 2
    assert (ids_in(f"lake/dt={day(2)}"), ids_in("held")) == ([201, 202, 203], [])


@pytest.mark.parametrize("form", ["jsonl", "parquet"])
def test_a_table_with_no_batches_takes_rows_back_in_its_own_format(form):
    def save(name, rows):
        if form == "parquet":
            pq.write_table(pa.Table.from_pylist(rows), f"{name}.parquet")
        else:
            write(f"{name}.jsonl", "".join(json.dumps(row) + "\n" for row in rows))

    def load(name):
        if form == "parquet":
            return pq.read_table(f"{name}.parquet").to_pylist()
        with open(f"{name}.jsonl") as file:
            return [json.loads(line) for line in file]

    destinations = f"publish: out.{form}\nquarantine: held.{form}\nmax_quarantined: 50%"
    write("sluice.yaml", f"source: in.{form}\n{destinations}\nchecks: [{SET_ASIDE}]")
    save("in", [{"id": 1, "total": None}, {"id": 2, "total": 5}])
    assert sluice("check").status == 0
    save("fixed", [{**row, "total": 9} for row in load("held")])
    for command in (["readmit", f"fixed.{form}"], ["check"]):
        run = sluice(*command)
        assert run.status == 0, run
        assert sorted(load("out"), key=lambda row: row["id"]) == [{"id": 1, "total": 9}, {"id": 2, "total": 5}]


def test_it_says_which_columns_were_changed(held):
    assert "the corrections change total in 2 rows" in sluice("readmit", write_corrections(held, total=9)).out


def test_a_copy_from_before_the_rows_moved_is_refused(held):
    fixed = write_corrections(held[1:], total=9)
    land(2, [200, 201, 202, 203], missing=[201, 202])
    run_batches()
    assert (sluice("readmit", fixed).status, ids_in("held")) == (2, [201, 202])


@pytest.mark.parametrize(
    "cells, status",
    [({}, 2), ({"total": 5}, 2), ({"id": "2,canary"}, 2), ({"id": 2, "total": 5}, 0)],
    ids=["untouched", "left in its field", "mended within its field", "mended"],
)
def test_a_malformed_record_must_be_taken_apart(cells, status):
    write_suite("well_formed: {on_fail: quarantine}", "not_null: total", keys=DESTINATIONS + "\nmasked: [total]")
    write(f"landing/dt={day(1)}/a.csv", "id,total\n1,5\n2,canary,extra\n")
    assert run_batches().status == 0
    run = sluice("readmit", write_corrections(rows_in("held"), **cells))
    assert (run.status, "canary" in run.out + run.err) == (status, False)
    assert ids_in("lake") == ([1] if status else [1, 2])


def test_a_correction_cannot_move_a_row_to_another_period():
    keys = DESTINATIONS.replace("dt=${DAY}", "${BATCH}.csv")
    write_suite(SET_ASIDE, source="in.csv", batch="{column: at, every: day}", keys=keys)
    write("in.csv", f"id,at,total\n1,{day(1)},5\n2,{day(1)},\n")
    run_batches()
    assert sluice("readmit", write_corrections(rows_in("held"), total=9, at=day(3))).status == 2
    assert sluice("readmit", write_corrections(rows_in("held"), total=9)).status == 0
    assert (run_batches("--batch", day(1)).status, ids_in("lake")) == (0, [1, 2])


def test_a_correction_stays_in_its_partition():
    check = """not_null: {field: total, filter: "country = 'US'", on_fail: quarantine}"""
    write_suite(check, source="in/${DAY}", keys=DESTINATIONS)
    write("in/1/country=US/a.csv", "id,total\n1,\n2,5\n")
    run_batches()
    assert sluice("readmit", write_corrections(rows_in("held"), total=9)).status == 0
    write("in/1/country=US/a.csv", "id,total\n2,5\n1,\n")
    write("in/1/country=ZA/a.csv", "id,total\n1,\n")
    assert run_batches().status == 0
    assert [row["total"] for row in rows_in("lake")] == ["5", "9", ""]


def test_a_check_that_overlaps_a_readmission_does_not_undo_it():
    write_suite(SET_ASIDE, keys=DESTINATIONS)
    land(1, range(100_000), missing=[7])
    run_batches()
    fixed = write_corrections(rows_in("held"), total=9)
    with subprocess.Popen([SLUICE, "readmit", fixed], stdout=subprocess.DEVNULL) as readmitting:
        while readmitting.poll() is None:
            run_batches("--batch", day(1))
    assert (readmitting.returncode, ids_in("held"), ids_in("lake").count(7)) == (0, [], 1)

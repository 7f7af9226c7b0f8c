"""Corrected rows go from the quarantine to what is published, once."""

import json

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
from support.command import sluice, write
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

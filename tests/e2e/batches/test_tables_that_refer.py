"""No batch is published with rows that refer to what another table has not published."""

from pathlib import Path

import pytest

from support.batching import ids_in, run_batches
from support.command import sluice, write

SUITE = """
tables:
  items:
    source: {items}
    batch: {batch}
    publish: lake/items/${{BATCH}}.csv
    checks: [exists_in: {{field: id, table: orders}}]
  orders:
    source: {orders}
    batch: {batch}
    publish: lake/orders/${{BATCH}}.csv
    quarantine: held/${{BATCH}}.csv
    max_quarantined: 50%
    checks: [unique: id, not_null: {{field: total, on_fail: quarantine}}]
"""


def land(table, *rows):
    write(f"{table}/1.csv", "id,total,at\n" + "".join(f"{row},2026-11-01\n" for row in rows))


@pytest.fixture
def by_variable():
    write("sluice.yaml", SUITE.format(items="items/${BATCH}.csv", orders="orders/${BATCH}.csv", batch="BATCH"))


def test_a_batch_that_comes_again_is_checked_with_what_refers_to_it(by_variable):
    land("orders", "1,5")
    land("items", "1,5")
    assert run_batches().status == 0
    land("orders", "9,5")
    assert (run_batches().status, ids_in("lake/orders")) == (1, [1])


@pytest.mark.parametrize("way", ["chosen alone", "the other is skipped"])
def test_it_waits_for_a_batch_that_is_not_published(by_variable, way):
    land("orders", "1,5", "1,5")
    land("items", "1,5")
    assert run_batches().status == 1
    if way == "the other is skipped":
        sluice("skip", "orders", "--batch", 1, "--reason", "sent twice")
    run = run_batches(*(["--table", "items"] if way == "chosen alone" else []))
    assert (run.status, "has to wait" in run.out, Path("lake").exists()) == (2, True, False)


def test_a_table_that_is_split_by_a_column_is_looked_in_as_published():
    write("sluice.yaml", SUITE.format(items="items/1.csv", orders="orders/1.csv", batch="{column: at, every: day}"))
    land("orders", "1,5", "2,")
    land("items", "1,5", "2,5")
    assert (run_batches().status, ids_in("lake/orders"), ids_in("lake/items")) == (1, [1], [])
    land("items", "1,5")
    assert (run_batches().status, ids_in("lake/items")) == (0, [1])

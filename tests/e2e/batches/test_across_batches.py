"""A key is unique against every other batch, whatever became of the index."""

import random
import shutil
import subprocess
from pathlib import Path

import pytest

from support.batching import DESTINATIONS, day, ids_in, land, run_batches, verdicts, write_suite
from support.command import SLUICE, messages, write

UNIQUE = "unique: {field: id, across: batches}"
SET_ASIDE = "unique: {field: id, across: batches, on_fail: quarantine}"


@pytest.mark.parametrize("keys", ["", DESTINATIONS])
def test_a_replayed_key_names_the_batch_that_has_it(keys):
    write_suite(UNIQUE, keys=keys)
    land(1)
    land(2, [201, 102])
    land(3, [201])
    run = run_batches()
    assert verdicts(run) == [(day(1), True), (day(2), False), (day(3), True)]
    assert day(1) in messages(run.json["scans"][1]["tables"][0])[0]
    assert verdicts(run_batches("--batch", day(1))) == [(day(1), True)]


@pytest.mark.parametrize("fate", ["lost", "emptied", "scrambled", "stale"])
def test_the_index_is_only_a_cache(fate):
    write_suite(UNIQUE, keys=DESTINATIONS)
    land(1)
    run_batches()
    index = Path(".sluice/history.db.keys")
    (file,) = [path for path in index.rglob("*") if path.is_file()]
    if fate == "lost":
        shutil.rmtree(index)
    elif fate == "stale":
        write(f"lake/dt={day(1)}/a.csv", "id,total\n7,5\n102,5\n")
    else:
        whole = file.read_bytes()
        file.write_bytes(b"" if fate == "emptied" else whole[:-24] + bytes(24))
    land(2, [7 if fate == "stale" else 102])
    land(3)
    assert verdicts(run_batches("--batch", f"{day(2)}..")) == [(day(2), False), (day(3), True)]


def test_an_earlier_batch_that_cannot_be_read_is_an_error():
    write_suite(UNIQUE, keys=DESTINATIONS)
    land(1)
    run_batches()
    write(f"lake/dt={day(1)}/a.csv", "other\n1\n")
    land(2)
    assert (run_batches("--batch", day(2)).status, Path(f"lake/dt={day(2)}").exists()) == (2, False)


def test_random_batches_publish_each_key_once():
    chance = random.Random(5)
    write_suite(SET_ASIDE, keys=DESTINATIONS)
    landed = []
    for number in chance.sample(range(1, 13), 12):
        ids = chance.sample(range(400), 30)
        landed += ids
        land(number, ids)
        if chance.random() < 0.5:
            assert run_batches().status == 0
    assert run_batches().status == 0
    assert ids_in("lake") == sorted(set(landed))
    assert sorted(ids_in("lake") + ids_in("held")) == sorted(landed)


def test_runs_at_once_cannot_both_publish_one_key():
    write_suite(UNIQUE, keys=DESTINATIONS)
    for number in range(1, 7):
        land(number, [0, *range(number * 10_000, number * 10_000 + 5_000)])
    runs = [
        subprocess.Popen([SLUICE, "check", "--batch", day(number)], stdout=subprocess.DEVNULL) for number in range(1, 7)
    ]
    assert sorted(run.wait(timeout=60) for run in runs) == [0, 1, 1, 1, 1, 1]
    assert ids_in("lake").count(0) == 1


def test_a_masked_key_is_in_no_report_and_no_index():
    write_suite(UNIQUE, "monitor: {of: row_count, group_by: id}", keys=DESTINATIONS + "\nmasked: [id]")
    land(1, ["canary-1"])
    land(2, ["canary-1"])
    run = run_batches()
    assert verdicts(run) == [(day(1), True), (day(2), False)]
    assert "canary" not in run.out + run.err and not Path(".sluice/history.db.keys").exists()
    assert not any(b"canary" in path.read_bytes() for path in Path(".sluice").rglob("*") if path.is_file())

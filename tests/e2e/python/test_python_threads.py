"""Calls on several threads of one process give what the same calls give one after another."""

import json
import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow as pa
import pyarrow.csv
import pytest

import sluice
from support import command
from support.frame_kinds import KINDS, as_rows, connect

CALLS = range(6)
ROWS = 2000
MAKERS = {**KINDS, "duckdb": lambda table: connect().from_arrow(table)}


def table_of(call):
    """Each call has its own faults, and values that no other call's data has."""
    return pa.table(
        {
            "id": [row % (ROWS - call - 1) for row in range(ROWS)],
            "total": [None if row % (50 + call) == 0 else row for row in range(ROWS)],
            "email": [f"user{row}@call{call}" for row in range(ROWS)],
            "phone": [f"phone{row}@call{call}" for row in range(ROWS)],
        }
    )


def limit_of(call):
    return ROWS - 10 * (call + 1)


def checks_of(call, on_fail):
    checks = [sluice.between("total", max="${LIMIT}", on_fail=on_fail), sluice.not_null("total", on_fail=on_fail)]
    return [*checks, sluice.unique("id", on_fail=on_fail)] if call % 2 else checks


def options_of(call):
    return {"var": {"LIMIT": limit_of(call)}, "mask": "email" if call % 2 else "phone", "threads": 1 + call % 3}


def write_files(on_fail):
    for call in CALLS:
        pyarrow.csv.write_csv(table_of(call), f"orders{call}.csv")
        command.write(f"suite{call}.yaml", json.dumps({"checks": checks_of(call, on_fail)}))


def check_file(call, **more):
    return sluice.check(f"orders{call}.csv", f"suite{call}.yaml", **options_of(call), **more)


def without_times(result):
    return {**result.to_dict(), "scan": result.to_dict()["scan"]["id"]}


def at_once(work):
    start = threading.Barrier(len(CALLS))

    def when_all_are_ready(call):
        start.wait()
        return work(call)

    with ThreadPoolExecutor(len(CALLS)) as pool:
        return list(pool.map(when_all_are_ready, CALLS))


@pytest.fixture
def both_ways(tmp_path, monkeypatch):
    """What `work` gives for each call in turn, and then at once. Each way starts in a fresh folder."""

    def run(work, on_fail="fail"):
        def enter(folder):
            (tmp_path / folder).mkdir()
            monkeypatch.chdir(tmp_path / folder)
            write_files(on_fail)

        enter("in_turn")
        in_turn = [work(call) for call in CALLS]
        enter("at_once")
        return in_turn, at_once(work)

    return run


def test_files_with_their_own_suites_variables_masks_and_histories(both_ways):
    def work(call):
        return [without_times(check_file(call, history=f"history{call}.db")) for _ in range(3)]

    in_turn, together = both_ways(work)
    assert together == in_turn
    for call, scans in zip(CALLS, together, strict=True):
        assert [scan["scan"] for scan in scans] == [1, 2, 3]
        too_great = sum(total is not None and total > limit_of(call) for total in table_of(call)["total"].to_pylist())
        assert scans[-1]["tables"][0]["checks"][0]["failed_rows"] == too_great
        shown = set(re.findall(r"(user|phone)\d+@call(\d)", json.dumps(scans)))
        assert shown == {("phone" if call % 2 else "user", str(call))}


def test_frames_of_every_kind(both_ways):
    def work(call):
        frame = list(MAKERS.values())[call % len(MAKERS)](table_of(call))
        result = sluice.check(frame, checks_of(call, "fail"), **options_of(call))
        halves = sluice.split(frame, checks_of(call, "quarantine"), **options_of(call))
        return without_times(result), [as_rows(rows) for rows in (result.failed_rows(), *halves)]

    in_turn, together = both_ways(work)
    assert together == in_turn
    for _, (failed, good, bad) in together:
        assert failed and bad and len(good) + len(bad) == ROWS


def test_one_frame_shared_by_all(both_ways):
    frame = table_of(0).to_pandas()
    in_turn, together = both_ways(
        lambda call: without_times(sluice.check(frame, checks_of(call, "fail"), **options_of(call)))
    )
    assert together == in_turn
    assert len({json.dumps(result) for result in together}) == len(CALLS)


def test_publishing_to_distinct_paths(both_ways):
    def work(call):
        paths = {key: f"{key}{call}.csv" for key in ("publish", "quarantine", "failed_rows")}
        result = check_file(call, no_history=True, **paths)
        assert result.success
        return without_times(result), {key: Path(path).read_text() for key, path in paths.items()}

    in_turn, together = both_ways(work, "quarantine")
    assert together == in_turn


def test_publishing_to_one_path_leaves_the_whole_of_one_call(both_ways):
    def work(call):
        result = check_file(call, no_history=True, publish="out/orders.csv")
        return result.success, result.tables

    in_turn, together = both_ways(work, "warn")
    assert together == in_turn
    assert all(success for success, _ in together)
    assert os.listdir("out") == ["orders.csv"]
    assert Path("out/orders.csv").read_text() in [Path(f"orders{call}.csv").read_text() for call in CALLS]


def test_one_history_gives_each_scan_its_own_number(both_ways):
    def work(call):
        result = without_times(check_file(call, history="shared.db"))
        number = result["scan"]
        return number, re.sub(rf'(scan #|"failing_since": ){number}\b', r"\1this", json.dumps(result["tables"]))

    in_turn, together = both_ways(work)
    assert sorted(number for number, _ in together) == [call + 1 for call in CALLS]
    assert [tables for _, tables in together] == [tables for _, tables in in_turn]
    stored = command.sluice("history", "--history", "shared.db", "--format", "json").json["scans"]
    assert {scan["id"]: scan["tables"][0]["name"] for scan in stored} == {
        number: f"orders{call}" for call, (number, _) in zip(CALLS, together, strict=True)
    }

"""What a monitor learns from, and what it says."""

import random

import pytest

from support.batching import checks_of, day, run_batches, write_suite
from support.command import sluice, write

BY_DAY = "{column: at, every: day}"


def write_days(rows_by_day, cell=lambda number, row: "x"):
    lines = (f"{day(number)},{cell(number, row)}\n" for number, rows in rows_by_day.items() for row in range(rows))
    write("orders.csv", "at,value\n" + "".join(lines))


def weeks(days):
    """Saturdays have half the rows."""
    chance = random.Random(1)
    return {number: (500 if number % 7 == 0 else 1000) + chance.randint(-10, 10) for number in range(1, days + 1)}


def monitored(run):
    return [next(iter(checks_of(scan).values())) for scan in run.json["scans"]]


def statuses(run):
    return [check["status"] for check in monitored(run)]


def test_it_learns_the_week_and_says_what_it_expected(history):
    write_suite("monitor: row_count", source="orders.csv", batch=BY_DAY)
    write_days({**weeks(27), 28: 1000})
    run = run_batches("--history", history.location)
    assert (run.status, statuses(run)) == (0, ["learning"] * 14 + ["passed"] * 13 + ["warned"])
    message = run.json["scans"][-1]["tables"][0]["anomalies"][0]["failed_checks"][0]["message"]
    assert "1,000" in message and "Saturdays have had" in message
    # It is not in its own baseline.
    assert statuses(run_batches("--batch", day(28), "--history", history.location)) == ["warned"]


def test_it_closes_the_gate_only_if_told_to():
    write_suite("monitor: {of: row_count, on_fail: fail}", source="orders.csv", batch=BY_DAY)
    write_days({**weeks(21), 22: 100})
    run = run_batches()
    assert (run.status, statuses(run)[-2:]) == (1, ["passed", "failed"])


@pytest.mark.parametrize("lesson", ["none", "accept", "invalid"])
def test_it_can_be_taught(lesson):
    write_suite("monitor: row_count", source="orders.csv", batch=BY_DAY)
    write_days({**weeks(22), 23: 1500})
    assert statuses(run_batches())[-1] == "warned"
    commands = {"accept": ["history", "--accept", 23], "invalid": ["triage", 1, "--status", "invalid"]}
    assert lesson == "none" or sluice(*commands[lesson]).status == 0
    write_days({**weeks(22), 23: 1500, 24: 1490})
    assert statuses(run_batches()) == ["warned" if lesson == "none" else "passed"]


@pytest.mark.parametrize(
    "check, usual, odd",
    [
        ("{of: missing_share, field: value}", lambda row: row, lambda row: row if row % 3 else ""),
        ("{of: median, field: value}", lambda row: row % 9, lambda row: row % 9 * 100),
        ("{of: distinct_count, field: value}", lambda row: row % 200, lambda row: row % 20),
        ("{of: distribution, field: value}", lambda row: "ab"[row % 2], lambda row: "abbb"[row % 4]),
        ("{of: row_count, group_by: value}", lambda row: "abc"[row % 3], lambda row: "ab"[row % 2]),
    ],
)
def test_each_figure_is_watched(check, usual, odd):
    write_suite(f"monitor: {check}", source="orders.csv", batch=BY_DAY)
    write_days(dict.fromkeys(range(1, 18), 600), lambda number, row: odd(row) if number == 17 else usual(row))
    assert statuses(run_batches())[-3:] == ["passed", "passed", "warned"]


def test_a_table_with_no_batches_learns_from_its_scans():
    write("sluice.yaml", "source: orders.csv\nchecks: [monitor: row_count]")
    seen = []
    for rows in [500] * 9 + [50]:
        write_days({1: rows})
        seen.append(sluice("check", "--format", "json").checks[0]["status"])
    assert seen == ["learning"] * 8 + ["passed", "warned"]


def test_what_was_learned_before_a_mask_raises_no_alarm():
    write_suite("monitor: {of: distribution, field: value}", source="orders.csv", batch=BY_DAY)
    write_days(dict.fromkeys(range(1, 17), 100))
    assert statuses(run_batches())[-1] == "passed"
    write_days(dict.fromkeys(range(1, 18), 100))
    assert statuses(run_batches("--batch", day(17), "--mask", "value")) == ["learning"]


def test_a_batch_whose_alarm_was_false_passes():
    write_suite("monitor: {of: row_count, on_fail: fail}", source="orders.csv", batch=BY_DAY)
    write_days({**weeks(22), 23: 1500})
    assert run_batches().status == 1
    sluice("triage", 1, "--status", "invalid")
    assert statuses(run_batches()) == ["passed"]


def test_a_figure_that_stays_away_is_missed_again():
    write_suite("monitor: {of: median, field: value}", source="orders.csv", batch=BY_DAY)
    write_days(dict.fromkeys(range(1, 18), 20), lambda number, row: 5 if number < 16 else "")
    assert statuses(run_batches())[-3:] == ["passed", "warned", "warned"]

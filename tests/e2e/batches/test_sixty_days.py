"""Two months of a daily pipeline, with a fault planted every few days."""

import random
import subprocess
import time
from pathlib import Path

from support.batching import DESTINATIONS, checks_of, day, rows_in, run_batches, write_corrections, write_suite
from support.command import SLUICE, sluice, write

CHECKS = [
    "unique: {field: id, across: batches, on_fail: quarantine, name: keys}",
    "not_null: {field: amount, on_fail: quarantine, name: amounts}",
    "monitor: {of: row_count, name: rows}",
    "monitor: {of: row_count, group_by: country, name: countries}",
    "monitor: {of: median, field: amount, group_by: partner, name: partners}",
]
REPLAYED, DOUBLED_SATURDAY, COUNTRY_DOWN, TIMES_100, NO_AMOUNTS = 24, 35, 39, 45, 51
LATE_FILE, BACKFILLED, KILLED = 30, 48, 56
FAULTS = {
    REPLAYED: {"keys"},
    DOUBLED_SATURDAY: {"rows", "countries"},
    COUNTRY_DOWN: {"countries"},
    TIMES_100: {"partners"},
    NO_AMOUNTS: {"amounts"},
}


def orders_of(number):
    chance = random.Random(number)
    count = round((700 if number % 7 in (0, 1) else 1200) * chance.gauss(1, 0.02))
    rows = [
        [f"{number}-{n}", ("de", "de", "fr", "fr", "pl")[n % 5], "abc"[n % 3], round(chance.gauss(50, 8), 2)]
        for n in range(count * (2 if number == DOUBLED_SATURDAY else 1))
    ]
    if number == COUNTRY_DOWN:
        rows = [row for row in rows if row[1] != "pl" or chance.random() < 0.02]
    for position, row in enumerate(rows):
        if number == TIMES_100 and row[2] == "b":
            row[3] *= 100
        if number == REPLAYED and position < 20:
            row[0] = f"{number - 9}-{position}"
        if number == NO_AMOUNTS and position < 5:
            row[3] = ""
    return rows


def land(number, rows, name="a.csv"):
    text = "".join(",".join(map(str, row)) + "\n" for row in rows)
    write(f"landing/dt={day(number)}/{name}", "id,country,partner,amount\n" + text)
    return [row[0] for row in rows]


def kill_midway():
    """Runs several batches again, and dies once the first has been published."""
    first = Path(f"lake/dt={day(KILLED - 6)}/a.csv")
    before = first.stat().st_ino
    with subprocess.Popen([SLUICE, "check", "--batch", f"{day(KILLED - 6)}.."], stdout=subprocess.DEVNULL) as running:
        while running.poll() is None and first.exists() and first.stat().st_ino == before:
            time.sleep(0.0005)
        running.kill()


def test_every_fault_is_reported_and_no_row_is_lost_or_doubled():
    write_suite(*CHECKS, keys=DESTINATIONS)
    landed, reported = [], {}
    for number in range(1, 61):
        if number != BACKFILLED:
            landed += land(number, orders_of(number))
        if number == BACKFILLED + 5:
            landed += land(BACKFILLED, orders_of(BACKFILLED))
        if number == LATE_FILE + 2:
            landed += land(LATE_FILE, [[f"late-{n}", "de", "a", 50] for n in range(9)], "late.csv")
        if number == NO_AMOUNTS + 1:
            fixed = write_corrections(rows_in(f"held/dt={day(NO_AMOUNTS)}"), amount=50)
            assert sluice("readmit", "orders", fixed).status == 0
        if number == KILLED:
            kill_midway()
        run = run_batches(now=f"{day(number + 1)}T03:00:00Z")
        assert run.status == 0, run
        for scan in run.json["scans"]:
            calm = ("passed", "learning")
            names = {name for name, check in checks_of(scan).items() if check["status"] not in calm}
            if names:
                reported.setdefault(scan["scan"]["batch"], names)

    assert set(reported) == {day(number) for number in FAULTS}
    assert all(names <= reported[day(number)] for number, names in FAULTS.items()), reported
    published = [row["id"] for row in rows_in("lake")]
    assert sorted(published) == sorted(set(landed))
    assert len(rows_in("held")) == len(landed) - len(published) == 20

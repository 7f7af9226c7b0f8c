"""A table that lands day by day, and what became of it."""

import csv
import re
from datetime import date, timedelta
from pathlib import Path

from support.command import sluice, write

NOW = "2027-01-01T00:00:00Z"
FIRST_DAY = date(2026, 11, 1)
DESTINATIONS = "publish: lake/dt=${DAY}\nquarantine: held/dt=${DAY}\nmax_quarantined: 100%"


def day(number):
    """Day 1 is a Sunday."""
    return (FIRST_DAY + timedelta(days=number - 1)).isoformat()


def write_suite(*checks, keys="", source="landing/dt=${DAY}/*.csv", batch="DAY"):
    lines = [f"source: {source}", f"batch: {batch}", *keys.splitlines(), "checks:"]
    lines += [f"  - {check}" for check in checks or ["not_null: total"]]
    write("sluice.yaml", "tables:\n  orders:\n" + "".join(f"    {line}\n" for line in lines))


def land(number, ids=None, missing=(), name="a.csv"):
    """Unless they are given, the ids are the day's own three."""
    ids = ids if ids is not None else [number * 100 + n for n in (1, 2, 3)]
    rows = "".join(f"{each},{'' if each in missing else 5}\n" for each in ids)
    write(f"landing/dt={day(number)}/{name}", "id,total\n" + rows)


def run_batches(*arguments, now=NOW):
    run = sluice("check", "--format", "json", "--now", now, *arguments)
    assert "not recorded" not in run.err, run
    return run


def verdicts(run):
    """Whether each scan passed, by batch, in order."""
    return [(scan["scan"].get("batch"), scan["success"]) for scan in run.json["scans"]]


def scanned(run):
    return [batch for batch, _ in verdicts(run)]


def checks_of(scan):
    return {check["name"]: check for table in scan["tables"] for check in table["checks"]}


def rows_in(folder):
    """As a reader of the folder would, it passes over what starts with a dot or an underscore."""
    paths = sorted(path for path in Path(folder).rglob("*.csv") if not re.search("/[._]", path.as_posix()))
    return [row for path in paths for row in csv.DictReader(path.read_text().splitlines())]


def ids_in(folder):
    return sorted(int(row["id"]) for row in rows_in(folder))


def states(*arguments):
    listed = sluice("batches", "--format", "json", *arguments).json["items"]
    return {each["batch"]: each["state"] for each in listed}


def write_corrections(rows, name="fixed.csv", **cells):
    """The held `rows`, with these cells changed."""
    with open(name, "w", newline="") as file:
        writer = csv.DictWriter(file, rows[0].keys())
        writer.writeheader()
        writer.writerows({**row, **cells} for row in rows)
    return name

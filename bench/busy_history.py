"""Builds the history that the service is timed on: a million anomalies, each found by a real scan."""

import csv
import random
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import sluice
from workloads import FOLDER, data

HOME = FOLDER / "busy"
TABLES = [f"table_{number:02}" for number in range(20)]
FIELDS = [f"field_{number}" for number in range(10)]
SCANS = 500
# Each field lacks a value in this many rows of each scan, and no row comes twice.
GAPS = 10
ANOMALIES = SCANS * len(TABLES) * len(FIELDS) * GAPS
PEOPLE = ["finance", "logistics", "platform"]


def write_suite(folder: Path, big_tables: dict[str, str]) -> Path:
    checks = ", ".join([*(f"not_null: {field}" for field in FIELDS), "unique: id", "row_count: {min: 100}"])
    lines = [f"  {table}: {{source: {HOME / 'today.csv'}, checks: [{checks}]}}" for table in TABLES]
    keys = "[not_null: order_id, not_null: order_total, unique: order_id]"
    lines += [f"  {table}: {{source: {data(file)}, checks: {keys}}}" for table, file in big_tables.items()]
    suite = folder / "sluice.yaml"
    suite.write_text("keep_records: 365d\ntables:\n" + "\n".join(lines) + "\n")
    return suite


def write_batch(scan: int, gaps: int) -> None:
    rows = [
        [
            f"{scan}-{row}",
            *("" if row // GAPS == column and row % GAPS < gaps else f"v{row}" for column in range(len(FIELDS))),
        ]
        for row in range(1000)
    ]
    (HOME / "today.csv").write_text("\n".join(map(",".join, [["id", *FIELDS], *rows])) + "\n")


def build() -> Path:
    """Returns the SQLite file. A clean scan near the end resolves nine tenths, and some of all are then triaged."""
    history = HOME / ".sluice" / "history.db"
    if history.exists():
        return history
    HOME.mkdir(parents=True, exist_ok=True)
    suite, unfinished = write_suite(HOME, {}), history.with_suffix(".new")
    unfinished.unlink(missing_ok=True)
    for scan in range(SCANS):
        if scan == SCANS * 9 // 10:
            write_batch(scan, 0)
            sluice.check(suite=suite, history=unfinished)
        write_batch(scan, GAPS)
        sluice.check(suite=suite, history=unfinished)
    dice = random.Random(1)
    for person in PEOPLE:
        for status in ("acknowledged", "invalid"):
            chosen = dice.sample(range(1, ANOMALIES + 1), 100)
            sluice.triage(chosen, status=status, assignee=person, suite=suite, history=unfinished)
    if sluice.anomalies(suite=suite, history=unfinished).total != ANOMALIES:
        raise SystemExit(f"the history does not have {ANOMALIES} anomalies")
    return unfinished.rename(history)


def copy_to_postgres(history: Path, server: Any) -> None:
    """The server has an empty history. Scanning into it would take ten times as long."""
    rows = history.with_name("rows.csv")
    with closing(sqlite3.connect(history)) as connection:
        names = connection.execute("SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'facts'")
        for (table,) in names.fetchall():
            with rows.open("w", newline="") as file:
                csv.writer(file, quoting=csv.QUOTE_NOTNULL).writerows(connection.execute(f"SELECT * FROM {table}"))
            server.run(f"\\copy sluice.{table} FROM '{rows}' (FORMAT csv)")
    rows.unlink()
    server.run("VACUUM ANALYZE; CHECKPOINT")

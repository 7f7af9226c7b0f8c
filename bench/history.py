"""What a long history adds to a small scan, and how soon it lists a page, in SQLite and in PostgreSQL."""

import json
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import long_history
import sluice
from results import HISTORY_HEADER, HistoryRow, record
from timing import best
from workloads import FOLDER, SLUICE

SCAN_GOAL = 0.010
PAGE_GOAL = 0.050
PAGES: dict[str, dict[str, str]] = {
    "A page of 100 anomalies": {},
    "A page of the `active` ones": {"status": "active"},
    "A page of one table's": {"table": "refunds"},
}

# By a case's name: its seconds, and its goal or 0.
Timings = dict[str, tuple[float, float]]


def command(name: str, **options: object) -> Any:
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
    done = subprocess.run([SLUICE, name, "--format=json", *flags], capture_output=True, check=False)
    if done.returncode > 1 or done.stderr:
        sys.exit(done.stderr.decode())
    return done.stdout


def time_scans(interface: str, scan: Callable[..., object], suite: Path, empty: str, long: str) -> Timings:
    """The scan is of 1,000 rows, and its ten anomalies recur. With no history, it has no baseline to compare with."""
    with_no_baseline = long_history.write_suite(suite.with_name("alone.yaml"), "min: 500")
    alone, _ = best(partial(scan, suite=with_no_baseline, table="orders", no_history=True))
    with_empty, _ = best(partial(scan, suite=suite, table="orders", history=empty))
    with_long, _ = best(partial(scan, suite=suite, table="orders", history=long))
    return {
        f"A small scan with no history, {interface}": (alone, 0),
        f"What a new history adds, {interface}": (with_empty - alone, 0),
        f"What the long history adds, {interface}": (with_long - alone, SCAN_GOAL),
    }


def time_pages(suite: Path, history: str) -> Timings:
    timings: Timings = {}
    for name, choice in PAGES.items():
        options: dict[str, Any] = {"suite": suite, "history": history, **choice}
        by_command, printed = best(partial(command, "anomalies", **options))
        in_process, page = best(partial(sluice.anomalies, **options))
        if len(page) != 100 or page != json.loads(printed)["items"]:
            sys.exit(f"{name}: the command and Python do not list the same 100")
        timings |= {f"{name}, command": (by_command, PAGE_GOAL), f"{name}, Python": (in_process, PAGE_GOAL)}
    return timings


def time_store(suite: Path, empty: str, long: str) -> Timings:
    return (
        time_scans("command", partial(command, "check"), suite, empty, long)
        | time_scans("Python", sluice.check, suite, empty, long)
        | time_pages(suite, long)
    )


def in_sqlite(suite: Path) -> Timings:
    long = str(suite.with_name("long.db"))

    def run_sql(script: str) -> None:
        with closing(sqlite3.connect(long)) as connection:
            connection.executescript(script)

    long_history.build(suite, long, run_sql)
    return time_store(suite, str(suite.with_name("empty.db")), long)


def in_postgres(suite: Path) -> Timings:
    with import_module("support.servers").start_postgres("fsync=on") as server:
        # The server would soon vacuum and analyse by itself, but perhaps during the timing.
        long_history.build(
            suite,
            server.url,
            lambda script: server.run(f"SET search_path = sluice; {script} VACUUM ANALYZE; CHECKPOINT"),
        )
        return time_store(suite, f"{server.url}?options=-csearch_path%3Dempty", server.url)


def time_history() -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
        suite = long_history.write_suite(Path(folder) / "sluice.yaml", "max_change: 50%")
        sqlite, postgres = in_sqlite(suite), in_postgres(suite)
    print(HISTORY_HEADER)
    for name, (seconds, goal) in sqlite.items():
        record(HistoryRow(name, seconds, postgres[name][0], goal))

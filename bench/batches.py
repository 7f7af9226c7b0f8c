"""Times tables with `batch`. `batches.py SCALE` tries the cases at a share of their size, and keeps no timing."""

import json
import math
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import polars as pl

import sluice
from results import PAIR_HEADER, Capped, Pair, line, record
from timing import best
from workloads import FOLDER, MILLION, NOW, SLUICE, orders, text_keys

JOIN_GOAL = 10
NOTHING_NEW_GOAL = 0.100
EARLIER_BATCHES = 100
REPLAYED_KEYS = 100
LAST_DAY = date(2026, 12, 31)

MONITORS = [
    {"monitor": "row_count"},
    {"monitor": {"of": ["missing_share", "median"], "field": "order_total"}},
    {"monitor": {"of": "distribution", "field": "status"}},
]

Scans = list[dict[str, Any]]
# For each batch: its rows, the share of its totals that are missing, and their median.
Figures = list[tuple[float, ...]]


@dataclass
class Pipeline:
    """A suite of one table in a folder of its own, with its history."""

    folder: Path

    def __post_init__(self) -> None:
        self.suite = self.folder / "sluice.yaml"
        self.history = self.folder / "state" / "history.db"

    def define(self, **table: object) -> None:
        self.suite.write_text(json.dumps({"tables": {"orders": table}}))

    def forget_history(self) -> None:
        shutil.rmtree(self.history.parent, ignore_errors=True)
        self.history.parent.mkdir()

    def lose_index(self) -> None:
        shutil.rmtree(f"{self.history}.keys")

    def by_command(self, **options: str) -> bytes:
        flags = [f"--{name}={value}" for name, value in options.items()]
        command = [SLUICE, "check", f"--suite={self.suite}", f"--history={self.history}", f"--now={NOW}", *flags]
        done = subprocess.run(command, capture_output=True, check=False)
        if done.returncode > 1:
            sys.exit((done.stdout + done.stderr).decode())
        return done.stdout

    def in_python(self, **options: Any) -> sluice.Result:
        return sluice.check(None, self.suite, history=str(self.history), now=NOW, **options)

    def time(self, before: Callable[[], None] = lambda: None, **options: str) -> Iterator[tuple[str, float, Scans]]:
        """Each interface, its seconds and its scans. The command is timed with its default report."""
        before()
        printed = self.by_command(format="json", **options)
        seconds, _ = best(partial(self.by_command, **options), before=before)
        yield "command", seconds, json.loads(printed)["scans"]
        seconds, result = best(partial(self.in_python, **options), before=before)
        yield "Python", seconds, result.to_dict()["scans"]


def day_before_last(days: int) -> str:
    return str(LAST_DAY - timedelta(days))


def write_keys(path: Path, positions: np.ndarray) -> None:
    """Each position has a key of its own. They are scattered, so that no file's range of keys rules it out."""
    path.parent.mkdir(exist_ok=True)
    pl.DataFrame({"order_id": text_keys(positions * 387_420_489 % 10**9)}).write_parquet(path, compression="snappy")


def time_keys_across(pipeline: Pipeline, scale: float) -> Iterator[Pair]:
    rows = max(round(MILLION * scale), REPLAYED_KEYS)
    days = [day_before_last(days) for days in range(EARLIER_BATCHES, -1, -1)]
    *earlier, new = (pipeline.folder / "landing" / f"{day}.parquet" for day in days)
    for number, path in enumerate(earlier):
        write_keys(path, np.arange(number * rows, (number + 1) * rows))
    unique = {"unique": {"field": "order_id", "across": "batches"}}
    pipeline.define(source="landing/${DAY}.parquet", batch="DAY", checks=[unique])
    pipeline.by_command()

    join = f"SELECT count(*) FROM '{new}' SEMI JOIN read_parquet({list(map(str, earlier))}) USING (order_id)"
    for case, replayed, before, goal in (
        ("all new", 0, lambda: None, JOIN_GOAL),
        (f"{REPLAYED_KEYS} replayed", REPLAYED_KEYS, lambda: None, 0),
        ("all new, index lost", 0, pipeline.lose_index, 0),
    ):
        write_keys(new, np.arange(rows) + EARLIER_BATCHES * rows - replayed)
        theirs, joined = best(lambda: duckdb.execute(join).fetchall()[0][0])
        for interface, seconds, scans in pipeline.time(before, batch=days[-1]):
            name = f"A million text keys against 100 million, {case}, {interface}"
            found = scans[0]["tables"][0]["checks"][0]["rows_in_other_batches"]
            if not found == joined == replayed:
                sys.exit(f"{name}: Sluice counts {found} and DuckDB {joined}, not {replayed}")
            yield Pair(name, seconds, "DuckDB", theirs, goal, "batches")


def time_nothing_new(pipeline: Pipeline, scale: float) -> Iterator[Capped]:
    batches = max(round(1000 * scale), 2)
    for days in range(batches):
        folder = pipeline.folder / "landing" / f"dt={day_before_last(days)}"
        folder.mkdir(parents=True)
        orders(1000).write_csv(folder / "orders.csv")
    pipeline.define(source="landing/dt=${DAY}/*.csv", batch="DAY", checks=[{"not_null": "order_id"}, *MONITORS])
    if len(json.loads(pipeline.by_command(format="json"))["scans"]) != batches:
        sys.exit(f"the first run did not scan {batches} batches")
    for interface, seconds, scans in pipeline.time():
        name = f"Nothing new among 1,000 batches, {interface}"
        if scans:
            sys.exit(f"{name}: {len(scans)} were scanned")
        yield Capped(name, seconds, NOTHING_NEW_GOAL)


def figures_of(scans: Scans) -> Figures:
    checks = (scan["tables"][0]["checks"][:2] for scan in scans)
    return [tuple(figure["observed"] for check in each for figure in check["figures"]) for each in checks]


def figures_in_duckdb(path: Path, by_day: bool) -> Figures:
    figures = "count(*), 1 - count(order_total) / count(*), median(order_total), histogram(status)"
    groups = "GROUP BY created_at::DATE ORDER BY created_at::DATE" if by_day else ""
    return [row[:3] for row in duckdb.execute(f"SELECT {figures} FROM '{path}' {groups}").fetchall()]


def figures_in_polars(path: Path, by_day: bool) -> Figures:
    total, rows = pl.col("order_total"), pl.scan_parquet(path)
    figures = [pl.len(), total.is_null().mean().alias("missing"), total.median()]
    day = pl.col("created_at").dt.date()
    if by_day:
        queries = [
            rows.group_by(day).agg(figures).sort("created_at").drop("created_at"),
            rows.group_by(day, "status").len(),
        ]
    else:
        queries = [rows.select(figures), rows.group_by("status").len()]
    return pl.collect_all(queries)[0].rows()


def are_close(ours: Figures, theirs: Figures) -> bool:
    pairs = zip(np.ravel(ours), np.ravel(theirs), strict=True)
    return len(ours) == len(theirs) and all(math.isclose(a, b, rel_tol=1e-6, abs_tol=1e-6) for a, b in pairs)


def time_monitors(pipeline: Pipeline, scale: float) -> Iterator[Pair]:
    path = pipeline.folder / f"{LAST_DAY}.parquet"
    year = orders(round(10 * MILLION * scale)).filter(pl.col("created_at").dt.date() <= LAST_DAY)
    year.write_parquet(path, compression="snappy")
    for case, by_day, source, batch in (
        (
            "A first run of monitors on 365 days by column, 10M",
            True,
            path.name,
            {"column": "created_at", "every": "day"},
        ),
        ("Monitors on one batch, 10M", False, "${DAY}.parquet", "DAY"),
    ):
        pipeline.define(source=source, batch=batch, checks=MONITORS)
        peers = {
            "DuckDB": best(partial(figures_in_duckdb, path, by_day)),
            "Polars": best(partial(figures_in_polars, path, by_day)),
        }
        fastest = min(peers, key=lambda peer: peers[peer][0])
        for interface, seconds, scans in pipeline.time(pipeline.forget_history):
            if not all(are_close(figures_of(scans), figures) for _, figures in peers.values()):
                sys.exit(f"{case}, {interface}: the figures are not those of the peers")
            yield Pair(f"{case}, {interface}", seconds, fastest, peers[fastest][0], 0, "batches")


def time_batches(scale: float = 1) -> None:
    duckdb.execute("SET enable_progress_bar = false; SET TimeZone = 'UTC'")
    FOLDER.mkdir(parents=True, exist_ok=True)
    print(PAIR_HEADER)
    for time_cases in (time_keys_across, time_nothing_new, time_monitors):
        with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
            pipeline = Pipeline(Path(folder).resolve())
            pipeline.forget_history()
            for result in time_cases(pipeline, scale):
                if scale == 1:
                    record(result)
                else:
                    print(line(result), flush=True)


if __name__ == "__main__":
    time_batches(*map(float, sys.argv[1:2]))

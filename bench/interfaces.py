"""Timings beside one peer each: Python, C++, databases, S3, pipes, small files and other quality tools."""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from importlib import import_module
from pathlib import Path

import polars as pl

import sluice
from batches import time_batches
from checks import FULL, KEYS
from history import time_history
from ledger import time_ledger
from peers import check_counts, counts, scan, table
from results import Pair, record
from service import time_service
from timing import best
from workloads import MILLION, NOW, ROOT, SLUICE, data, orders

sys.path.append(str(ROOT / "tests"))
SIZES = {"10M": 10 * MILLION, "1M": MILLION, "1k": 1000}
KEYS_SUITE = json.dumps({"checks": [check.sluice for check in KEYS]}) + "\n"
KEYS_OPTIONS = ["--not-null", "order_id", "--not-null", "order_total", "--unique", "order_id"]
KEYS_SQL = f"SELECT {', '.join(check.sql for check in KEYS)} FROM"
DUCKDB = str(ROOT / ".conda-tools/bin/duckdb")

Timed = tuple[float, object]


def note(name: str, ours: Timed, peer: str, theirs: Timed, goal: float = 0) -> None:
    if ours[1] != theirs[1]:
        sys.exit(f"{name}: Sluice gives {ours[1]}, but {peer} gives {theirs[1]}")
    record(Pair(name, ours[0], peer, theirs[0], goal))


def compare(name: str, ours: Callable[[], object], peer: str, theirs: Callable[[], object], goal: float = 0) -> None:
    note(name, best(ours), peer, best(theirs), goal)


def self_timed(*command: str | Path) -> Timed:
    """Of a program that prints its seconds and its counts."""
    seconds, *found = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()
    return float(seconds), list(map(int, found))


def failed_rows(source: object, suite: str = KEYS_SUITE) -> list[int]:
    return check_counts(sluice.check(source, suite, table="orders", now=NOW).to_dict())


def polars_keys(frame: pl.LazyFrame) -> list[int]:
    return counts(frame, [check.polars for check in KEYS])


def quietly(*command: str) -> Callable[[], object]:
    return lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode < 2


def time_frames(rows: int, label: str) -> None:
    polars = orders(rows).select("order_id", "order_total").rechunk()
    pandas = polars.to_pandas()
    large = rows > MILLION

    def unique(frame: object) -> Callable[[], object]:
        return lambda: sluice.expect_column_unique(frame, "order_id")["duplicate_count"]

    def time_not_null(column: str, kind: str) -> None:
        compare(
            f"`expect_column_not_null`, pandas {kind}, {label}",
            lambda: sluice.expect_column_not_null(pandas, column)["failed_rows"],
            "`isna().sum()`",
            lambda: pandas[column].isna().sum(),
            0.5 * large,
        )

    compare(
        f"`expect_column_unique`, pandas text, {label}",
        unique(pandas),
        "`duplicated().sum()`",
        lambda: pandas["order_id"].duplicated().sum(),
        10 * large,
    )
    compare(
        f"`expect_column_unique`, Polars text, {label}",
        unique(polars),
        "`n_unique`",
        lambda: rows - polars.select(pl.col("order_id").n_unique()).item(),
        3 * large,
    )
    time_not_null("order_total", "floats")
    time_not_null("order_id", "text")
    whole = orders(rows).rechunk()
    compare(
        f"`check`, full suite, Polars frame, {label}",
        partial(failed_rows, whole, json.dumps({"checks": [check.sluice for check in FULL]}) + "\n"),
        "Polars",
        partial(counts, whole.lazy(), [check.polars for check in FULL]),
    )


def time_python() -> None:
    for label, rows in SIZES.items():
        time_frames(rows, label)
    compare(
        "`import sluice`, whole process",
        quietly(sys.executable, "-c", "import sluice"),
        "`import polars`",
        quietly(sys.executable, "-c", "import polars"),
        1,
    )


def time_cpp() -> None:
    for label in SIZES:
        file = f"{label.lower()}-orders.csv"
        ours = self_timed(ROOT / "build/bin/bench_library", KEYS_SUITE, data(file))
        note(f"C++ `sluice::check`, keys suite, CSV, {label}", ours, "Polars", best(partial(polars_keys, scan(file))))


def time_shortcuts() -> None:
    """What is written by hand, beside what it stands in for. The program itself compares their answers."""
    command = [str(ROOT / "build/bin/bench_shortcuts"), data("1m-orders.csv"), data("1m-orders.parquet")]
    for line in subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines():
        name, ours, peer, theirs = line.split("\t")
        record(Pair(name, float(ours), peer, float(theirs), goal=0, table="shortcuts"))


def time_processes() -> None:
    for kind in ("CSV", "Parquet"):
        file = f"1k-orders.{kind.lower()}"
        compare(
            f"Keys suite, {kind}, 1k, whole process",
            quietly(SLUICE, "check", data(file), *KEYS_OPTIONS),
            "DuckDB's command line",
            quietly(DUCKDB, "-c", f"{KEYS_SQL} {table(file)}"),
            1,
        )
    file = "10m-orders.csv"
    piped = partial(quietly, "sh", "-c", 'cat "$0" | "$@"', data(file))
    compare(
        "Keys suite, CSV from a pipe, 10M, whole process",
        piped(SLUICE, "check", "-", *KEYS_OPTIONS),
        "DuckDB's command line",
        piped(DUCKDB, "-c", f"{KEYS_SQL} {table(file).replace(data(file), '/dev/stdin')}"),
        1,
    )


def time_rivals() -> None:
    for kind, file, tools in (
        ("CSV, 10M", "10m-orders.csv", {"gx": "Great Expectations", "pandera": "pandera on Polars"}),
        ("Parquet, 10M", "10m-orders.parquet", {"gx": "Great Expectations", "pandera": "pandera on Polars"}),
        ("XLSX, 100k", "100k-orders.xlsx", {"calamine": "Polars with calamine"}),
    ):
        command = [SLUICE, "check", data(file), *KEYS_OPTIONS]
        answer = subprocess.run([*command, "--format", "json"], stdout=subprocess.PIPE, check=False).stdout
        # They count every row of a clash.
        found = [each.get("rows_in_clashes", each["failed_rows"]) for each in json.loads(answer)["tables"][0]["checks"]]
        seconds, _ = best(quietly(*command))
        for tool, peer in tools.items():
            theirs = self_timed(ROOT / ".conda-rivals/bin/python", ROOT / "bench/rivals.py", tool, data(file))
            note(f"Keys suite, {kind}, whole process", (seconds, found), peer, theirs)


def time_sqlite() -> None:
    with closing(sqlite3.connect(data("1m-orders.db"))) as connection:
        compare(
            "Keys suite, SQLite, 1M",
            partial(failed_rows, f"sqlite:///{data('1m-orders.db')}"),
            "SQLite's own query",
            lambda: list(connection.execute(f"{KEYS_SQL} orders").fetchone()),
        )


def time_s3() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        import_module("support.servers").start_minio(Path(folder)) as settings,
    ):
        os.environ.update(settings)
        files = import_module("pyarrow.fs")
        bucket = files.S3FileSystem(
            region=settings["AWS_REGION"], endpoint_override=settings["AWS_ENDPOINT_URL"], allow_bucket_creation=True
        )
        bucket.create_dir("lake")
        files.copy_files(data("10m-orders.parquet"), "lake/orders.parquet", destination_filesystem=bucket)
        options = {name.lower(): value for name, value in settings.items() if "EC2" not in name}
        compare(
            "Keys suite, Parquet in MinIO on loopback, 10M",
            partial(failed_rows, "s3://lake/orders.parquet"),
            "Polars",
            lambda: polars_keys(
                pl.scan_parquet("s3://lake/orders.parquet", storage_options=options, credential_provider=None)
            ),
        )


ROW_CHECKS: list[tuple[object, str]] = [
    *(
        ({"not_null": field}, f"{field} IS NULL")
        for field in ("order_id", "user_id", "status", "quantity", "created_at", "email")
    ),
    ({"not_null": "order_total"}, "order_total IS NULL"),
    (
        {"accepted_values": {"field": "status", "values": ["placed", "paid", "shipped", "delivered", "returned"]}},
        "status NOT IN ('placed', 'paid', 'shipped', 'delivered', 'returned')",
    ),
    ({"between": {"field": "order_total", "min": 0, "max": 1000}}, "order_total NOT BETWEEN 0 AND 1000"),
    ({"between": {"field": "quantity", "min": 1, "max": 99}}, "quantity NOT BETWEEN 1 AND 99"),
    ({"length": {"field": "country", "min": 2, "max": 2}}, "length(country) <> 2"),
    ({"not_null": {"field": "user_id", "filter": "status = 'paid'"}}, "status = 'paid' AND user_id IS NULL"),
]


def time_postgres() -> None:
    with import_module("support.servers").start_postgres("wal_level=minimal", "max_wal_senders=0") as server:
        columns = "order_id text, user_id bigint, status text, order_total float8, quantity int, country text, created_at timestamp, email text, note text"
        server.run(
            f"BEGIN; CREATE TABLE orders ({columns}); COPY orders FROM '{data('10m-orders.csv')}' (FORMAT csv, HEADER, FREEZE); COMMIT; ANALYZE orders"
        )
        suite = json.dumps({"checks": [check for check, _ in ROW_CHECKS]}) + "\n"
        queries = "".join(f"SELECT count(*) FROM orders WHERE {condition};" for _, condition in ROW_CHECKS)
        compare(
            "12 row checks in PostgreSQL, 10M",
            partial(failed_rows, server.url, suite),
            "One query a check",
            lambda: list(map(int, server.run(queries).split())),
            3,
        )


INTERFACES = {
    "rivals": time_rivals,
    "processes": time_processes,
    "python": time_python,
    "cpp": time_cpp,
    "shortcuts": time_shortcuts,
    "sqlite": time_sqlite,
    "s3": time_s3,
    "postgres": time_postgres,
    "history": time_history,
    "service": time_service,
    "ledger": time_ledger,
    "batches": time_batches,
}

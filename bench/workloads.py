"""Seeded tables for the benchmarks. Each file is written once, into the data folder."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq

ROOT = Path(__file__).parent.parent
SLUICE = str(ROOT / "build" / "bin" / "sluice")
FOLDER = Path(os.environ.get("SLUICE_BENCH_DATA", ROOT / "build" / "bench-data"))
OUTPUT = FOLDER / "out"
MILLION = 1_000_000
NOW = "2027-01-01T00:00:00Z"
STATUSES = ["placed", "paid", "shipped", "delivered", "returned"]


def pick(values: list[str], rows: int, seed: int) -> pl.Series:
    return pl.Series(values).gather(np.random.default_rng(seed).integers(0, len(values), rows))


def text_keys(numbers: np.ndarray) -> pl.Series:
    return "ORD-" + pl.Series(numbers).cast(pl.String).str.zfill(9)


@cache
def orders(rows: int) -> pl.DataFrame:
    """The reference workload: 0.01% of the keys are repeated and 0.05% of the totals are missing."""
    random = np.random.default_rng(1)
    numbers = random.permutation(rows)
    repeats = max(rows // 10_000, 1)
    numbers[random.integers(0, rows, repeats)] = numbers[random.integers(0, rows, repeats)]
    users = pl.Series(random.integers(1, MILLION, rows))
    seconds = pl.Series(1_798_761_600 - random.integers(0, 365 * 86_400, rows))
    notes = ["", "", "", "", "", "gift", "leave at door, ring twice", 'says "urgent", call first', "fragile"]
    return pl.DataFrame(
        {
            "order_id": text_keys(numbers),
            "user_id": users,
            "status": pick(STATUSES, rows, 2),
            "order_total": pl.Series(random.integers(100, 100_000, rows) / 100).scatter(
                random.integers(0, rows, max(rows // 2000, 1)), None
            ),
            "quantity": random.integers(1, 20, rows),
            "country": pick(["DE", "US", "FR", "GB", "JP", "BR", "IN", "CA"], rows, 3),
            "created_at": (seconds * MILLION).cast(pl.Datetime("us")),
            "email": "user" + users.cast(pl.String) + pick(["@example.com", "@mail.example.org"], rows, 4),
            "note": pick(notes, rows, 5).replace("", None),
        }
    )


def keys(rows: int) -> pl.DataFrame:
    random = np.random.default_rng(6)
    digits = np.frombuffer(b"0123456789abcdef", np.uint8)[random.integers(0, 16, (rows, 36), np.uint8)]
    digits[:, [8, 13, 18, 23]] = ord("-")
    return pl.DataFrame(
        {
            "sequential": np.arange(rows),
            "shuffled": random.permutation(rows),
            "uuid": pl.Series(digits.view("S36").ravel()).cast(pl.String),
            "few": pick([f"store-{i}" for i in range(1000)], rows, 7),
            "line": random.integers(0, 100_000, rows),
            "same": pl.repeat("ORD-000000001", rows, eager=True),
            "empty": pl.repeat(None, rows, dtype=pl.Float64, eager=True),
            "half": pl.Series(random.random(rows)).scatter(np.flatnonzero(random.random(rows) < 0.5), None),
        }
    )


@cache
def ledger(rows: int) -> pl.DataFrame:
    """Entries of 100 branches and of an account for every ten rows. About 0.01% break each rule on order."""
    random = np.random.default_rng(12)
    faults = max(rows // 10_000, 1)
    seconds = 1_700_000_000 + 3 * np.arange(rows)
    seconds[random.integers(0, rows, faults)] -= 10_000_000
    posted = (pl.Series(seconds) * MILLION).cast(pl.Datetime("us"))
    lengths = np.where(random.random(rows) < 0.0001, 10_000_000, 2)
    return pl.DataFrame(
        {
            "entry_no": random.permutation(rows + faults)[:rows] + 7_000_000,
            "order_id": np.sort(random.integers(0, rows // 4, rows)) + 20_000_000,
            "account_id": random.integers(0, rows // 10, rows) + 40_000_000,
            "branch": pick([f"branch-{i}" for i in range(100)], rows, 13),
            "amount": pl.Series(random.integers(100, 100_000, rows) / 100).scatter(
                random.integers(0, rows, 5 * faults), None
            ),
            "posted_at": posted,
            "valid_to": (pl.Series(seconds + lengths) * MILLION).cast(pl.Datetime("us")),
        }
    )


def totals(rows: int) -> pl.DataFrame:
    """Of each order of the ledger, shuffled. 0.01% are 5 too high."""
    sums = ledger(rows).group_by("order_id").agg(total=pl.sum("amount").round(2)).sort("order_id")
    errors = np.where(np.random.default_rng(14).random(sums.height) < 0.0001, 5, 0)
    return sums.with_columns((pl.col("total") + errors).round(2)).sample(fraction=1, shuffle=True, seed=15)


def old_ledger(rows: int) -> pl.DataFrame:
    """The ledger in another order, with 0.1% of the amounts changed, and as many entries under another number."""
    draws = pl.Series(np.random.default_rng(16).random(rows))
    return (
        ledger(rows)
        .with_columns(
            amount=pl.when(draws < 0.001).then(-pl.col("amount")).otherwise("amount"),
            entry_no=pl.when(draws > 0.999).then(pl.col("entry_no") + 2 * rows).otherwise("entry_no"),
        )
        .sample(fraction=1, shuffle=True, seed=17)
    )


def wide(rows: int) -> pl.DataFrame:
    random = np.random.default_rng(8)
    return pl.DataFrame({f"c{i}": random.integers(0, 1000, rows) for i in range(500)})


def with_notes(rows: int, notes: list[str]) -> pl.DataFrame:
    return orders(rows).with_columns(note=pick(notes, rows, 9))


def csv(frame: pl.DataFrame, path: Path, **options: object) -> None:
    frame.write_csv(path, datetime_format="%Y-%m-%dT%H:%M:%S", **options)  # type: ignore[call-overload]


def latin1(frame: pl.DataFrame, path: Path) -> None:
    csv(frame, path)
    path.write_bytes(path.read_bytes().decode().encode("latin-1"))


def parquet(frame: pl.DataFrame, path: Path, **options: object) -> None:
    pq.write_table(frame.to_arrow(), path, store_schema=False, **options)


def small_files(path: Path) -> None:
    path.mkdir()
    for number, part in enumerate(orders(MILLION).iter_slices(200)):
        csv(part, path / f"part-{number}.csv")


def workbook(rows: int, path: Path) -> None:
    book = import_module("openpyxl").Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in (orders(rows).columns, *orders(rows).rows()):
        sheet.append(row)
    book.save(path)


def database(rows: int, path: Path) -> None:
    with closing(sqlite3.connect(path)) as connection:
        orders(rows).to_pandas().to_sql("orders", connection, index=False)


def many_text_keys(rows: int, path: Path) -> None:
    numbers = np.random.default_rng(10).permutation(rows)
    numbers[::100_000] = numbers[1::100_000]
    schema = pl.DataFrame({"order_id": [""]}).to_arrow().schema
    with pq.ParquetWriter(path, schema, store_schema=False) as writer:
        for part in np.split(numbers, rows // MILLION):
            writer.write_table(pl.DataFrame({"order_id": text_keys(part)}).to_arrow())


LONG_NOTES = [
    f'Dear team,\nparcel {i} came late, and the box was "wet".\n' + "Please look into it. " * (5 + i) + "\nThanks"
    for i in range(20)
]
NON_LATIN_NOTES = [
    "請放在門口,謝謝",
    "Позвоните перед доставкой",
    "配達前に電話してください",
    "يرجى الاتصال قبل التوصيل",
]

WRITERS: dict[str, Callable[[int, Path], None]] = {
    "orders.csv": lambda rows, path: csv(orders(rows), path),
    "orders.csv.gz": lambda rows, path: csv(orders(rows), path, compression="gzip"),
    "orders.csv.zst": lambda rows, path: csv(orders(rows), path, compression="zstd"),
    "orders.json": lambda rows, path: orders(rows).write_json(path),
    "orders.jsonl": lambda rows, path: orders(rows).write_ndjson(path),
    "orders.parquet": lambda rows, path: parquet(orders(rows), path),
    "orders.arrow": lambda rows, path: orders(rows).rechunk().write_ipc(path, compat_level=pl.CompatLevel.oldest()),
    "zstd.parquet": lambda rows, path: orders(rows).write_parquet(path),
    "one_group.parquet": lambda rows, path: parquet(orders(rows), path, row_group_size=rows),
    "quoted.csv": lambda rows, path: csv(orders(rows).drop_nulls("order_total"), path, quote_style="always"),
    "crlf.csv": lambda rows, path: csv(orders(rows), path, line_terminator="\r\n"),
    "multiline.csv": lambda rows, path: csv(with_notes(rows, LONG_NOTES), path),
    "non_latin.csv": lambda rows, path: csv(with_notes(rows, NON_LATIN_NOTES), path),
    "latin1.csv": lambda rows, path: latin1(with_notes(rows, ["Tür öffnen", "à côté", "gift"]), path),
    "comma.csv": lambda rows, path: csv(orders(rows), path, separator=";", decimal_comma=True),
    "wide.csv": lambda rows, path: csv(wide(rows), path),
    "wide.parquet": lambda rows, path: parquet(wide(rows), path),
    "keys.parquet": lambda rows, path: parquet(keys(rows), path),
    "users.parquet": lambda rows, path: parquet(
        pl.DataFrame({"id": np.random.default_rng(11).permutation(rows)}), path
    ),
    "ledger.csv": lambda rows, path: csv(ledger(rows), path),
    "ledger.parquet": lambda rows, path: parquet(ledger(rows), path),
    "totals.csv": lambda rows, path: csv(totals(rows), path),
    "totals.parquet": lambda rows, path: parquet(totals(rows), path),
    "old_ledger.csv": lambda rows, path: csv(old_ledger(rows), path),
    "old_ledger.parquet": lambda rows, path: parquet(old_ledger(rows), path),
    "parts": lambda _, path: small_files(path),
    "text_keys.parquet": many_text_keys,
    "orders.xlsx": workbook,
    "orders.db": database,
}


def data(name: str) -> str:
    """The path of a file such as `10m-orders.csv`, which is written if it is not there yet."""
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        size, kind = name.split("-", 1)
        unfinished = FOLDER / f"writing-{os.getpid()}-{name}"
        WRITERS[kind](int(size[:-1]) * (1000 if size.endswith("k") else MILLION), unfinished)
        unfinished.rename(path)
        os.sync()
    return str(path)

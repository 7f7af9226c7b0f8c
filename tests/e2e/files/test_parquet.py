"""Parquet as several writers save it. Arrow's reader says what is in a file."""

import random
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path

import duckdb
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import TUNINGS, check, failed_rows, write
from support.parquet_oracle import assert_read_as_arrow_does

USUAL = {
    "flag": (pa.bool_(), lambda n: n % 3 == 0),
    "i8": (pa.int8(), lambda n: n % 256 - 128),
    "u16": (pa.uint16(), lambda n: 65535 - n),
    "u32": (pa.uint32(), lambda n: 2**32 - 1 - n),
    "i64": (pa.int64(), lambda n: (n - 500) * 10**15),
    "f32": (pa.float32(), lambda n: n / 10),
    "f64": (pa.float64(), lambda n: float("nan") if n == 3 else -n / 7),
    "cents": (pa.decimal128(7, 2), lambda n: Decimal(n - 500) / 4),
    "amount": (pa.decimal128(18, 3), lambda n: Decimal(n - 500) * 10**11),
    "roomy": (pa.decimal128(38, 2), lambda n: Decimal(500 - n) * 10**13),
    "day": (pa.date32(), lambda n: date(1969, 1, 1) + timedelta(n)),
    "clock": (pa.time64("us"), lambda n: time(n % 24, microsecond=n)),
    "local": (pa.timestamp("ms"), lambda n: datetime(1969, 12, 31) + timedelta(hours=n)),
    "instant": (pa.timestamp("us", "UTC"), lambda n: datetime(2024, 1, 1, tzinfo=UTC) + timedelta(microseconds=n)),
    "text": (pa.string(), lambda n: "\u00e9" * (n % 5) * (200 if n == 9 else 1) + (str(n) if n else "")),
    "bytes": (pa.binary(), lambda n: n.to_bytes(2)),
}
RARE = {
    "span": (pa.duration("ms"), lambda n: timedelta(seconds=n)),
    "u64": (pa.uint64(), lambda n: 2**64 - 1 - n),
    "vast": (pa.decimal128(38, 0), lambda n: Decimal(n if n < 900 else -(2**63) - n)),
    "nested": (
        pa.struct({"a": pa.struct({"b": pa.int64()})}),
        lambda n: {"a": {"b": n % 7 or None} if n % 5 else None},
    ),
    "list": (pa.list_(pa.int32()), lambda n: [n] * (n % 3)),
}


def random_table(chance, kinds, rows=700):
    columns = {}
    for name, (kind, value) in kinds.items():
        nulls, variety, run = chance.choice([0, 0, 0.01, 0.5, 1]), chance.choice([1, 4, 1000]), chance.choice([1, 30])
        numbers = [None if chance.random() < nulls else chance.randrange(variety) for _ in range(rows)]
        picked = [numbers[i - i % run] for i in range(rows)]
        columns[name] = pa.array([None if n is None else value(n) for n in picked], kind)
    fields = [pa.field(name, each.type, each.null_count > 0 or chance.random() < 0.5) for name, each in columns.items()]
    return pa.table(columns, pa.schema(fields))


def by_pyarrow(table, chance):
    pq.write_table(
        table,
        "t.parquet",
        compression=chance.choice(["none", "snappy", "gzip", "zstd"]),
        data_page_version=chance.choice(["1.0", "2.0"]),
        max_rows_per_page=chance.choice([13, 200, 1000]),
        row_group_size=chance.choice([300, 1000]),
        dictionary_pagesize_limit=chance.choice([100, 1 << 20]),
        write_batch_size=50,
        **{
            option: chance.random() < 0.5
            for option in ("use_dictionary", "store_decimal_as_integer", "write_page_checksum", "write_statistics")
        },
    )


def by_other_encodings(table, chance):
    encodings = {"text": "DELTA_BYTE_ARRAY", "bytes": "DELTA_LENGTH_BYTE_ARRAY", "flag": "RLE"}
    encodings |= dict.fromkeys(["i8", "u32", "i64", "day", "instant"], "DELTA_BINARY_PACKED")
    encodings |= dict.fromkeys(["f32", "f64", "u16", "cents"], "BYTE_STREAM_SPLIT")
    pq.write_table(
        table,
        "t.parquet",
        compression=chance.choice(["none", "lz4", "brotli"]),
        data_page_version=chance.choice(["1.0", "2.0"]),
        max_rows_per_page=chance.choice([13, 1000]),
        use_dictionary=False,
        column_encoding=encodings,
    )


def by_polars(table, chance):
    pl.from_arrow(table).write_parquet("t.parquet", data_page_size=chance.choice([200, 1 << 20]))


def by_duckdb(table, chance):
    duckdb.from_arrow(table).write_parquet("t.parquet", compression=chance.choice(["snappy", "gzip"]))


@pytest.mark.parametrize("writer, rounds", [(by_pyarrow, 20), (by_other_encodings, 8), (by_polars, 5), (by_duckdb, 5)])
def test_random_files(writer, rounds):
    for seed in range(rounds):
        chance = random.Random(seed)
        writer(random_table(chance, USUAL | dict(chance.sample(sorted(RARE.items()), seed % 3))), chance)
        assert_read_as_arrow_does("t.parquet", tuning=chance.choice(["default", "avx2"]))


@pytest.mark.parametrize("name", RARE)
def test_a_rare_type_beside_usual_ones(name):
    kind, value = RARE[name]
    table = pa.table({"n": range(1000), name: pa.array(map(value, range(1000)), kind)})
    for use_dictionary in (True, False):
        pq.write_table(table, "t.parquet", max_rows_per_page=100, use_dictionary=use_dictionary)
        assert_read_as_arrow_does("t.parquet")


def test_failed_rows_keep_every_usual_value():
    table = pa.table({name: pa.array([value(5), None, value(900)], kind) for name, (kind, value) in USUAL.items()})
    pq.write_table(table, "t.parquet")
    assert check("t.parquet", "checks: [satisfies: 'false']", "--failed-rows", "rows.parquet").status == 1
    written = pq.read_table("rows.parquet", columns=table.column_names).to_pydict()
    assert written == {**table.to_pydict(), "clock": ["05:00:00.000005", None, "12:00:00.000900"]}


def test_int96_holds_instants():
    moments = [datetime(1969, 12, 31, 23, 59, 59, 1), datetime(9999, 12, 31)]
    for compression in ("snappy", "brotli"):
        pq.write_table(
            pa.table({"t": moments}), "t.parquet", use_deprecated_int96_timestamps=True, compression=compression
        )
        run = check(
            "t.parquet", {"timezone": "Asia/Tokyo", "checks": [{"satisfies": "t = TIMESTAMP '9999-12-31 00:00:00Z'"}]}
        )
        assert [each["source_records"][0]["values"] for each in run.table["anomalies"]] == [
            {"t": "1969-12-31T23:59:59.000001Z"}
        ]


@pytest.mark.parametrize("writer", [by_pyarrow, by_polars, by_duckdb])
def test_a_usual_file_is_checked_without_loading_arrow(writer):
    for kinds in (USUAL, USUAL | RARE):
        writer(random_table(random.Random(1), kinds), random.Random(1))
        run = check("t.parquet", [{"unique": name} for name in USUAL], env={"LD_DEBUG": "files"})
        assert (run.status, "libarrow" in run.err) == (1, kinds is not USUAL)


@pytest.mark.parametrize("version", ["1.0", "2.0"])
def test_no_damaged_byte_hides_a_null_behind_checksums(version):
    table = pa.table({"a": ["x", None, "y", "x"], "b": [1, 2, 3, None]})
    options = {"store_schema": False, "write_statistics": False, "write_page_checksum": True}
    pq.write_table(table, "t.parquet", data_page_version=version, **options)
    checks = [{"not_null": "a"}, {"not_null": "b"}]
    assert failed_rows(check("t.parquet", checks, "--no-history")) == {"not_null(a)": 1, "not_null(b)": 1}
    pq.write_table(table.drop_null(), "full.parquet", data_page_version=version, **options)
    whole = Path("t.parquet").read_bytes()
    damaged = [
        write(f"{at}-{bit}.parquet", whole[:at] + bytes([whole[at] ^ bit]) + whole[at + 1 :])
        for at in range(len(whole))
        for bit in (4, 64)
    ]
    # The sound file with no null shows that a check can pass in this run.
    tables = {name: {"source": name, "checks": checks} for name in [*damaged, "full.parquet"]}
    results = check(None, {"tables": tables}, "--no-history").json["tables"]
    assert len(results) == len(tables)
    passing = [(each["name"], found["name"]) for each in results for found in each["checks"][:2] if found["success"]]
    assert passing == [("full.parquet", "not_null(a)"), ("full.parquet", "not_null(b)")]


def test_an_encrypted_file_is_named():
    assert (
        "t.parquet is encrypted" in check(write("t.parquet", b"PARE" + bytes(20) + b"PARE"), "checks: [unique: a]").err
    )


@pytest.mark.parametrize(
    "options",
    [
        {"dictionary_pagesize_limit": 2000},
        {"data_page_version": "2.0", "compression": "zstd", "write_page_checksum": True},
        {
            "use_dictionary": False,
            "column_encoding": {"n": "DELTA_BINARY_PACKED", "s": "DELTA_BYTE_ARRAY", "x": "BYTE_STREAM_SPLIT"},
        },
        {"use_deprecated_int96_timestamps": True, "row_group_size": 700},
    ],
    ids=str,
)
def test_parquet_pages(options):
    numbers = [None if n % 97 == 0 or 3000 < n < 3500 else n % 4000 for n in range(5000)]
    columns = {
        "n": numbers,
        "s": [n and f"key-{n}" for n in [None if n is None else n + 1 for n in numbers]],
        "x": [float("nan") if n is None else n / 3 for n in numbers],
        "t": pa.array(numbers, pa.timestamp("us")),
        "u": [None if i % 2 and n is None else {"v": n} for i, n in enumerate(numbers)],
    }
    pq.write_table(pa.table(columns), "t.parquet", data_page_size=500, write_batch_size=50, **options)
    names = ["n", "s", "x", "t", "u.v"]
    expected = {f"not_null({name})": numbers.count(None) for name in names}
    expected |= {f"unique({name})": 5000 - len(set(numbers)) for name in names}
    for tuning in TUNINGS:
        run = check("t.parquet", [{rule: name} for rule in ("not_null", "unique") for name in names], tuning=tuning)
        assert failed_rows(run) == expected
        records = [record for anomaly in run.table["anomalies"] for record in anomaly["source_records"]]
        assert records
        for record in records:
            assert record["values"]["n"] == numbers[record["row"] - 1]


def test_parquet_files_with_conflicting_types():
    pq.write_table(pa.table({"id": pa.array([1], pa.int32())}), "a.parquet")
    pq.write_table(pa.table({"id": [1]}), "b.parquet")
    pq.write_table(pa.table({"id": ["1"]}), "c.parquet")
    assert failed_rows(check(["a.parquet", "b.parquet"], "checks: [unique: id]")) == {"unique(id)": 1}
    assert "integer in a.parquet, but text in c.parquet" in check("*.parquet", "checks: [unique: id]").err

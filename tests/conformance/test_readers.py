"""Other people's files, with answers that are known from elsewhere."""

import json
import os
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from support.command import check, failed_rows, sluice, write
from support.parquet_oracle import assert_read_as_arrow_does

CORPORA = Path(os.environ.get("SLUICE_CORPORA", "absent"))


def files(*patterns):
    return [pytest.param(path, id=path.name) for pattern in patterns for path in sorted(CORPORA.glob(pattern))]


@pytest.mark.parametrize("path", files("csv-spectrum/csvs/*.csv"))
def test_csv_spectrum(path):
    expected = json.loads((path.parent.parent / "json" / f"{path.stem}.json").read_text())
    for tuning in ("default", "tiny"):
        anomalies = check(path, "checks: [satisfies: 'false']", tuning=tuning).table["anomalies"]
        assert [each["source_records"][0]["values"] for each in anomalies] == expected


def comparable(value):
    return "NaN" if value != value or value is None else repr(value + 0 if isinstance(value, float) else value)


@pytest.mark.parametrize("path", files("parquet-testing/*.parquet"))
def test_parquet_testing(path):
    table = pq.ParquetFile(path).read()
    suite = [{rule: name} for name in table.column_names for rule in ("not_null", "unique")] + [
        {"row_count": {"min": 0}}
    ]
    expected = []
    for column in table.columns:
        values = column.cast(pa.int64()) if pa.types.is_timestamp(column.type) else column
        expected += [
            pc.sum(pc.is_null(column, nan_is_null=True)).as_py() or 0,
            len(column) - len(set(map(comparable, values.to_pylist()))),
        ]
    for tuning in ("default", "avx2"):
        run = check(path, suite, "--no-history", tuning=tuning)
        assert ([each.get("failed_rows") for each in run.checks[:-1]], run.table["rows"]) == (expected, len(table)), (
            run.err
        )
    if len(table) > 0:
        assert_read_as_arrow_does(path)


def test_weather():
    tables = [CORPORA / "real-csv/nycflights13_weather.csv", f"airports={CORPORA}/real-csv/nycflights13_airports.csv"]
    run = check(
        tables,
        "checks: [unique: [origin, year, month, day, hour], not_null: wind_gust, not_null: pressure, exists_in: {field: origin, table: airports, to: faa}]",
    )
    assert run.table["rows"] == 26_115
    assert failed_rows(run) == {
        "unique(origin, year, month, day, hour)": 3,
        "not_null(wind_gust)": 20_778,
        "not_null(pressure)": 2729,
        "exists_in(origin)": 0,
    }


def test_penguins():
    run = check(CORPORA / "real-csv/penguins_raw.csv", None, "--unique", "Individual ID", "--not-null", "Sex")
    assert (run.table["rows"], failed_rows(run)) == (344, {"unique(Individual ID)": 154, "not_null(Sex)": 11})


def test_each_sheet_of_a_workbook():
    path = CORPORA / "gx-titanic/Titanic_multi_sheet.xlsx"
    for sheet, frame in pd.read_excel(path, sheet_name=None).items():
        run = check(path, None, "--sheet", sheet, "--not-null", "Age", "--unique", "Name")
        expected = {"not_null(Age)": frame["Age"].isna().sum(), "unique(Name)": frame["Name"].duplicated().sum()}
        assert (run.table["rows"], failed_rows(run)) == (len(frame), expected)


@pytest.mark.parametrize("path", files("real-csv/*.csv", "jaffle-shop/seeds/*.csv"))
def test_a_first_suite_from_one_half_passes_on_the_other(path):
    header, *rows = path.read_text().splitlines(keepends=True)
    halves = [
        write(f"{number}/{path.name}", header + "".join(half))
        for number, half in enumerate((rows[: len(rows) // 2], rows[len(rows) // 2 :]))
    ]
    for profiled, checked in ((path, path), halves):
        run = check(checked, sluice("init", profiled).out)
        assert run.status == 0, [each for each in run.checks if not each["success"]]

"""Reads tests/cases, and writes a case's typed rows in each format. CONTRIBUTING.md describes the files."""

import json
import math
import sqlite3
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

from support.command import write

TYPES = {
    "integer": (pa.int64(), int, "bigint"),
    "float": (pa.float64(), float, "double precision"),
    "float32": (pa.float32(), float, "real"),
    "decimal": (pa.decimal128(30, 2), lambda text: Decimal(str(text)), "numeric(30, 2)"),
    "text": (pa.string(), str, "text"),
    "boolean": (pa.bool_(), bool, "boolean"),
    "date": (pa.date32(), date.fromisoformat, "date"),
    "timestamp": (pa.timestamp("us", "UTC"), datetime.fromisoformat, "timestamptz"),
    "local": (pa.timestamp("us"), datetime.fromisoformat, "timestamp"),
}


class Loader(yaml.SafeLoader):
    """Leaves dates as text."""


Loader.add_constructor("tag:yaml.org,2002:timestamp", Loader.construct_scalar)


def cases(folder, *, on=None):
    """As pytest's parameters: all cases, or those that do not list `on` under `except`."""
    found = [
        (path.stem, case)
        for path in sorted((Path(__file__).parents[1] / "cases" / folder).glob("*.yaml"))
        for case in yaml.load(path.read_text(), Loader)
    ]
    return [
        pytest.param(case, id=f"{stem}: {case['name']}") for stem, case in found if on not in case.get("except", [])
    ]


def tables_of(case):
    return {"data": case, **({"other": case["other"]} if "other" in case else {})}


def suite_of(case):
    lines = [*case.get("options", "").splitlines(), "checks:", *case["checks"].splitlines()]
    return "tables:\n  data:\n" + "".join(f"    {line}\n" for line in lines) + "  other: {}\n" * ("other" in case)


def to_arrow(table):
    columns = {}
    for i, (name, kind) in enumerate(table["columns"].items()):
        arrow_type, convert, _ = TYPES[kind]
        columns[name] = pa.array([None if row[i] is None else convert(row[i]) for row in table["rows"]], arrow_type)
    return pa.table(columns)


def csv_cell(value, kind):
    if value is None:
        return ""
    return (
        '"' + str(value).replace('"', '""') + '"'
        if kind == "text"
        else "NaN"
        if value != value
        else str(value).lower()
        if kind == "boolean"
        else str(value)
    )


def json_cell(value, kind):
    return str(value) if kind == "decimal" and value is not None else json.dumps(value)


def write_table(stem, table, form):
    """Returns the location to check."""
    kinds = list(table["columns"].values())
    rows = [list(zip(row, kinds, strict=True)) for row in table["rows"]]
    name = f"{stem}.{form}"
    if form == "csv":
        # The row number keeps a file from being one column, or all quoted, where "" would be missing.
        header = ",".join(["row number", *(csv_cell(column, "text") for column in table["columns"])])
        write(
            name,
            header
            + "\n"
            + "".join(",".join([str(n), *(csv_cell(*cell) for cell in row)]) + "\n" for n, row in enumerate(rows)),
        )
    elif form == "jsonl":
        lines = [
            "{"
            + ",".join(f"{json.dumps(key)}:{json_cell(*cell)}" for key, cell in zip(table["columns"], row, strict=True))
            + "}\n"
            for row in rows
        ]
        write(name, "".join(lines) or "[]")
    elif form == "parquet":
        pq.write_table(to_arrow(table), name, row_group_size=3)
    elif form == "arrow":
        with pa.ipc.new_file(name, to_arrow(table).schema) as writer:
            writer.write_table(to_arrow(table), max_chunksize=2)
    else:
        with sqlite3.connect(name) as database:
            database.execute(
                f"CREATE TABLE {stem} ({', '.join(f'{sql_name(column)} {TYPES[kind][2]}' for column, kind in table['columns'].items())})"
            )
            database.executemany(f"INSERT INTO {stem} VALUES ({', '.join('?' * len(kinds))})", table["rows"])
        return f"sqlite:///{name}"
    return name


def sql_name(name):
    return '"' + name.replace('"', '""') + '"'


def sql_value(value):
    if isinstance(value, float) and not math.isfinite(value):
        value = "NaN" if value != value else "Infinity" if value > 0 else "-Infinity"
    return "NULL" if value is None else "'" + str(value).replace("'", "''") + "'"


def postgres_script(stem, table):
    columns = ", ".join(f"{sql_name(name)} {TYPES[kind][2]}" for name, kind in table["columns"].items())
    inserts = "".join(f"INSERT INTO {stem} VALUES ({', '.join(map(sql_value, row))});" for row in table["rows"])
    return f"DROP TABLE IF EXISTS {stem}; CREATE TABLE {stem} ({columns}); {inserts}"


def assert_expected(case, result, *, ordered=True):
    """`result` is the JSON of a run with `max_record_anomalies` 0, so that each failed check has a Shape message."""
    table = result["tables"][0]
    assert len(table["checks"]) == len(case["expect"]), table
    for check, expected in zip(table["checks"], case["expect"], strict=True):
        shape = next((each for each in table["anomalies"] if each["failed_checks"][0]["check"] == check["name"]), None)
        found = dict(check)
        if shape:
            found["message"] = shape["failed_checks"][0]["message"]
            found["rows"] = [record.get("row") for record in shape["source_records"]]
            found["highlight"] = [record["highlight"] for record in shape["source_records"]]
        wanted = {key: value for key, value in expected.items() if ordered or key not in ("rows", "highlight")}
        assert {key: found.get(key) for key in wanted} == wanted, check
    assert result["success"] == all(check["status"] not in ("failed", "error") for check in table["checks"])

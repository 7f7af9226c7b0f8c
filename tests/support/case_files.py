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

# By folder, the keys that a case must have, and those that it may.
CASE_KEYS = {
    "rules": ({"name", "columns", "rows", "checks", "expect"}, {"other", "options", "except"}),
    "files": ({"name", "checks"}, {"csv", "files", "data", "saved_as", "options", "expect", "says", "rows"}),
    "quarantine": ({"name", "columns", "rows", "checks", "held"}, {"reason"}),
}
SOURCES = {"csv", "jsonl", "parquet", "arrow", "sqlite", "postgres", "duckdb", "spark"}


class Loader(yaml.SafeLoader):
    """Leaves dates as text."""


Loader.add_constructor("tag:yaml.org,2002:timestamp", Loader.construct_scalar)


def require_sound(case, folder):
    """A misspelt key would otherwise leave out what it was to test."""
    needed, optional = CASE_KEYS[folder]
    assert needed <= set(case), f"{case} lacks {needed - set(case)}"
    name = case["name"]
    assert set(case) <= needed | optional, f"{name}: unknown keys {set(case) - needed - optional}"
    assert set(case.get("except", [])) <= SOURCES, f"{name}: an unknown source under `except`"
    assert all(case.get("expect", [])), f"{name}: nothing is expected of a check"
    if folder == "files" and "expect" not in case:
        assert case.get("says") and "rows" not in case, f"{name}: a refusal needs `says`, and has no `rows`"


def cases(folder, *, on=None):
    """As pytest's parameters: all cases, or those that do not list `on` under `except`."""
    found = [
        (path.stem, case)
        for path in sorted((Path(__file__).parents[1] / "cases" / folder).glob("*.yaml"))
        for case in yaml.load(path.read_text(), Loader)
    ]
    assert found, f"no cases in {folder}"
    for _, case in found:
        require_sound(case, folder)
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


def is_nan(value):
    return isinstance(value, float) and math.isnan(value)


def csv_cell(value, kind):
    if value is None:
        return ""
    if kind == "text":
        return '"' + str(value).replace('"', '""') + '"'
    if kind == "boolean":
        return str(value).lower()
    return "NaN" if is_nan(value) else str(value)


def json_cell(value, kind):
    return str(value) if kind == "decimal" and value is not None else json.dumps(value)


def typed_rows(table):
    """Each cell as its value and its kind."""
    return [list(zip(row, table["columns"].values(), strict=True)) for row in table["rows"]]


def csv_text(table):
    # The row number keeps a file from being one column, or all quoted, where "" would be missing.
    lines = [["row number", *(csv_cell(column, "text") for column in table["columns"])]]
    lines += [[str(n), *(csv_cell(*cell) for cell in row)] for n, row in enumerate(typed_rows(table))]
    return "".join(",".join(line) + "\n" for line in lines)


def json_text(table):
    lines = []
    for row in typed_rows(table):
        members = [f"{json.dumps(key)}:{json_cell(*cell)}" for key, cell in zip(table["columns"], row, strict=True)]
        lines.append("{" + ",".join(members) + "}\n")
    return "".join(lines) or "[]"


def sql_columns(table):
    return ", ".join(f"{sql_name(name)} {TYPES[kind][2]}" for name, kind in table["columns"].items())


def write_table(stem, table, form):
    """Returns the location to check."""
    name = f"{stem}.{form}"
    if form == "csv":
        write(name, csv_text(table))
    elif form == "jsonl":
        write(name, json_text(table))
    elif form == "parquet":
        pq.write_table(to_arrow(table), name, row_group_size=3)
    elif form == "arrow":
        with pa.ipc.new_file(name, to_arrow(table).schema) as writer:
            writer.write_table(to_arrow(table), max_chunksize=2)
    else:
        assert form == "sqlite"
        with sqlite3.connect(name) as database:
            database.execute(f"CREATE TABLE {stem} ({sql_columns(table)})")
            database.executemany(f"INSERT INTO {stem} VALUES ({', '.join('?' * len(table['columns']))})", table["rows"])
        return f"sqlite:///{name}"
    return name


def sql_name(name):
    return '"' + name.replace('"', '""') + '"'


def sql_value(value):
    if is_nan(value):
        return "'NaN'"
    if value in (math.inf, -math.inf):
        return "'Infinity'" if value > 0 else "'-Infinity'"
    return "NULL" if value is None else "'" + str(value).replace("'", "''") + "'"


def postgres_script(stem, table):
    inserts = "".join(f"INSERT INTO {stem} VALUES ({', '.join(map(sql_value, row))});" for row in table["rows"])
    return f"DROP TABLE IF EXISTS {stem}; CREATE TABLE {stem} ({sql_columns(table)}); {inserts}"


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
        assert set(wanted) <= set(found), f"the result has no {set(wanted) - set(found)}: {check}"
        assert {key: found[key] for key in wanted} == wanted, check
    assert result["success"] == all(check["status"] not in ("failed", "error") for check in table["checks"])

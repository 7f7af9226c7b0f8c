"""The keys suite in other tools. It runs in their environment: `rivals.py TOOL FILE` prints seconds and counts."""

import os
import sys
from collections.abc import Callable
from importlib import import_module

from timing import best

COLUMNS = ["order_id", "order_total"]


def great_expectations(path: str) -> list[int]:
    pandas = import_module("pandas")
    frame = pandas.read_csv(path, usecols=COLUMNS) if ".csv" in path else pandas.read_parquet(path, columns=COLUMNS)
    data = import_module("great_expectations").from_pandas(frame)
    results = [data.expect_column_values_to_not_be_null(name) for name in COLUMNS]
    results.append(data.expect_column_values_to_be_unique("order_id"))
    return [each.result["unexpected_count"] for each in results]


def pandera(path: str) -> list[int]:
    polars, library = import_module("polars"), import_module("pandera.polars")
    schema = library.DataFrameSchema(
        {"order_id": library.Column(str, unique=True), "order_total": library.Column(float)}
    )
    frame = (polars.read_csv if ".csv" in path else polars.read_parquet)(path, columns=COLUMNS)
    try:
        schema.validate(frame, lazy=True)
    except import_module("pandera.errors").SchemaErrors as errors:
        found = errors.failure_cases.select("column", "check").rows()
        asked = [(name, "not_nullable") for name in COLUMNS] + [("order_id", "field_uniqueness")]
        return [found.count(each) for each in asked]
    return [0, 0, 0]


def calamine(path: str) -> list[int]:
    frame = import_module("polars").read_excel(path, columns=COLUMNS)
    return [*frame.null_count().row(0), frame["order_id"].is_duplicated().sum()]


TOOLS: dict[str, Callable[[str], list[int]]] = {"gx": great_expectations, "pandera": pandera, "calamine": calamine}

if __name__ == "__main__":
    os.environ["GX_ANALYTICS_ENABLED"] = os.environ["GE_USAGE_STATS"] = "false"
    for module in ("polars", {"gx": "great_expectations", "pandera": "pandera.polars"}.get(sys.argv[1], "fastexcel")):
        import_module(module)
    seconds, counts = best(lambda: TOOLS[sys.argv[1]](sys.argv[2]))
    print(seconds, *counts)

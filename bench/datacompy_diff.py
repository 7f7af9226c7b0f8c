"""Runs in datacompy's environment: `datacompy_diff.py LIBRARY NEW OLD` prints seconds, and the rows that differ."""

import sys
from functools import partial
from importlib import import_module

from timing import best


def count_differences(library: str, paths: list[str]) -> int:
    datacompy = import_module("datacompy")
    new, old = (import_module(library).read_parquet(path) for path in paths)
    comparison = (datacompy.PolarsCompare if library == "polars" else datacompy.Compare)(
        new, old, join_columns="entry_no"
    )
    changed = len(comparison.intersect_rows) - comparison.count_matching_rows()
    return int(changed + len(comparison.df1_unq_rows) + len(comparison.df2_unq_rows))


if __name__ == "__main__":
    for module in ("datacompy", sys.argv[1].lower()):
        import_module(module)
    print(*best(partial(count_differences, sys.argv[1].lower(), sys.argv[2:])))

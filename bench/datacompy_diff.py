"""Runs in datacompy's environment: `datacompy_diff.py LIBRARY NEW OLD` prints seconds, and the rows that differ."""

import sys
from functools import partial
from importlib import import_module

from timing import best

COMPARISONS = {"pandas": ("datacompy.core", "Compare"), "polars": ("datacompy.polars", "PolarsCompare")}


def count_differences(library: str, paths: list[str]) -> int:
    module, name = COMPARISONS[library]
    new, old = (import_module(library).read_parquet(path) for path in paths)
    comparison = getattr(import_module(module), name)(new, old, join_columns="entry_no")
    changed = len(comparison.intersect_rows) - comparison.count_matching_rows()
    return int(changed + len(comparison.df1_unq_rows) + len(comparison.df2_unq_rows))


if __name__ == "__main__":
    import_module(COMPARISONS[sys.argv[1].lower()][0])
    print(*best(partial(count_differences, sys.argv[1].lower(), sys.argv[2:])))

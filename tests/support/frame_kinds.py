"""Each kind of frame, from an Arrow table and back."""

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa


def connect(path=":memory:", **settings):
    return duckdb.connect(path, config={"autoinstall_known_extensions": False, **settings})


KINDS = {
    "pandas": lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
    "polars": pl.from_arrow,
    "lazy": lambda table: pl.from_arrow(table).lazy(),
    "table": lambda table: table,
    "duckdb": duckdb.from_arrow,
}
# Structs are dicts in a column of objects, and dictionaries are categoricals.
ALL_KINDS = {**KINDS, "objects": lambda table: table.to_pandas(integer_object_nulls=True)}


def as_table(frame):
    return pa.table(frame.collect() if isinstance(frame, pl.LazyFrame) else frame)


def as_rows(frame):
    return frame.to_dict("records") if isinstance(frame, pd.DataFrame) else as_table(frame).to_pylist()

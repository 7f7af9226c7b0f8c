"""Chooses the kind of Input for some data. A library is imported only when its data is met."""

import os
from typing import Any

from . import _native
from ._frames import Files, Input, Stream
from ._guard import Guard


def library_of(data: object) -> str:
    """The package that a value's class, or one of its bases, comes from."""
    packages = [base.__module__.partition(".")[0].lstrip("_") for base in type(data).__mro__]
    return next((name for name in packages if name in ("pandas", "polars", "pyspark", "duckdb")), packages[0])


def is_pandas_frame(data: object) -> bool:
    return library_of(data) == "pandas" and hasattr(data, "columns")


def is_location(data: object) -> bool:
    """Whether it is a path or a URL, or several."""
    if isinstance(data, list | tuple):
        return len(data) > 0 and all(isinstance(item, str | os.PathLike) for item in data)
    return isinstance(data, str | os.PathLike)


def open_input(name: str, data: Any, engines: dict[int, _native.Engine], guard: Guard) -> Input:
    """`engines` is shared by the tables of one run, so that those of one session can be joined there."""
    if isinstance(data, Input):
        return data
    if is_location(data):
        return Files(name, data)
    return guard.call("read the frame", lambda: _open_frame(name, data, engines, guard))


def _open_frame(name: str, data: Any, engines: dict[int, _native.Engine], guard: Guard) -> Input:
    library = library_of(data)
    if is_pandas_frame(data):
        from ._pandas import PandasFrame

        return PandasFrame(name, data, guard)
    if library == "polars" and hasattr(data, "collect_schema"):
        from ._polars import PolarsFrame

        return PolarsFrame(name, data, guard)
    if library == "pyspark" and hasattr(data, "sparkSession"):
        from ._spark import SparkFrame

        return SparkFrame(name, data, engines)
    is_series = library in ("pandas", "polars")
    if hasattr(data, "__arrow_c_stream__") and not is_series:
        return guard.call("read the Arrow stream", lambda: _open_stream(name, data, library))
    raise _native.Error(
        f"cannot check a {type(data).__name__}: give a data frame, an Arrow stream, a path, a URL, or a dict of these"
    )


def _open_stream(name: str, data: Any, library: str) -> Input:
    from importlib.util import find_spec

    if not find_spec("pyarrow"):
        from ._duckdb_types import exportable

        return Stream(name, exportable(data) if library == "duckdb" else data)
    if library == "duckdb":
        from ._duckdb import DuckdbFrame

        return DuckdbFrame(name, data)
    from ._arrow import ArrowFrame

    return ArrowFrame(name, data)

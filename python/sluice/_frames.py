"""How each kind of data goes in, and how its rows come back. A library is imported only when its data is met."""

import os
from typing import Any, NamedTuple

from . import _native
from ._guard import Guard
from ._values import as_texts

MASKED = _native.MASKED


def library_of(data: object) -> str:
    """The package that a value's class, or one of its bases, comes from."""
    packages = [base.__module__.partition(".")[0].lstrip("_") for base in type(data).__mro__]
    return next((name for name in packages if name in ("pandas", "polars", "pyspark", "duckdb")), packages[0])


def quoted(name: object) -> str:
    """A column's name, as SQL and Sluice's expressions write it."""
    return '"' + str(name).replace('"', '""') + '"'


def is_location(data: object) -> bool:
    """Whether it is a path or a URL, or several."""
    if isinstance(data, list | tuple):
        return len(data) > 0 and all(isinstance(item, str | os.PathLike) for item in data)
    return isinstance(data, str | os.PathLike)


def import_pyarrow(purpose: str) -> Any:
    try:
        import pyarrow
    except ImportError:
        raise _native.Error(f"{purpose} needs the pyarrow package") from None
    return pyarrow


class Input:
    """One table's data, for the length of a run and its result."""

    data: _native.Data
    # Whether it is a stream that gave no rows, as one does that has been read before.
    is_spent = False

    def failed_rows(self, run: _native.Run) -> Any:
        raise NotImplementedError

    def split(self, run: _native.Run) -> tuple[Any, Any]:
        raise NotImplementedError


class Files(Input):
    def __init__(self, name: str, locations: object) -> None:
        self.data = _native.Data.from_locations(name, as_texts(locations))

    def failed_rows(self, run: _native.Run) -> Any:
        return failed_rows_of_files(run)


def failed_rows_of_files(run: _native.Run) -> Any:
    import tempfile

    import_pyarrow("failed_rows() on files")
    import pyarrow.parquet

    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "rows.parquet")
        run.write_failed_rows(path)
        return pyarrow.parquet.read_table(path)


class Rows(NamedTuple):
    """Some of a frame's rows, with the checks that each fails."""

    # 64-bit integers, ascending.
    positions: memoryview
    # For each row, a 32-bit position in `reason_texts`.
    reasons: memoryview
    reason_texts: list[str]
    # A bit for each row of the frame, up to the last of `positions`.
    marks: bytes


class Frame(Input):
    """Rows in this process, which can be picked by position."""

    names: list[str]

    def pick(self, rows: Rows, masks: _native.Masks) -> Any:
        """Those rows, masked, and with the added columns."""
        raise NotImplementedError

    def without(self, rows: Rows) -> Any:
        raise NotImplementedError

    def added_names(self) -> tuple[str, str]:
        """What `_row` and `_failed_checks` are called beside the frame's own columns."""
        return _native.added_columns(self.names)

    def _rows(self, run: _native.Run, set_aside: bool) -> Rows:
        positions, reasons, reason_texts, marks = run.rows(self.data, set_aside)
        return Rows(memoryview(positions).cast("q"), memoryview(reasons).cast("i"), reason_texts, marks)

    def failed_rows(self, run: _native.Run) -> Any:
        return self.pick(self._rows(run, False), run.masks(self.data))

    def split(self, run: _native.Run) -> tuple[Any, Any]:
        rows = self._rows(run, True)
        return self.without(rows), self.pick(rows, _native.Masks())


def open_input(name: str, data: Any, engines: dict[int, _native.Engine], guard: Guard) -> Input:
    """`engines` is shared by the tables of one run, so that those of one session can be joined there."""
    if isinstance(data, Input):
        return data
    if is_location(data):
        return Files(name, data)
    return guard.call("read the frame", lambda: _open_frame(name, data, engines, guard))


def _open_frame(name: str, data: Any, engines: dict[int, _native.Engine], guard: Guard) -> Input:
    library = library_of(data)
    if library == "pandas" and hasattr(data, "columns"):
        from ._pandas import PandasFrame

        return PandasFrame(name, data, guard)
    if library == "polars" and hasattr(data, "collect_schema"):
        from ._polars import PolarsFrame

        return PolarsFrame(name, data, guard)
    if library == "pyspark" and hasattr(data, "sparkSession"):
        from ._spark import SparkFrame

        return SparkFrame(name, data, engines)
    if hasattr(data, "__arrow_c_stream__") and library not in ("pandas", "polars"):
        return guard.call("read the Arrow stream", lambda: _open_stream(name, data, library))
    raise _native.Error(
        f"cannot check a {type(data).__name__}: give a data frame, an Arrow stream, a path, a URL, or a dict of these"
    )


class Stream(Input):
    """With no PyArrow to hold its rows, it can be checked but not taken apart."""

    def __init__(self, name: str, stream: Any) -> None:
        self.data = _native.Data.from_stream(name, stream.__arrow_c_stream__())

    def failed_rows(self, run: _native.Run) -> Any:
        raise _native.Error("taking rows from an Arrow stream needs the pyarrow package")

    split = failed_rows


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

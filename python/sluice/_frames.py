"""How each kind of data goes in, and how its rows come back. A library is imported only when its data is met."""

import os
from itertools import count
from typing import Any

from . import _native
from ._options import texts

MASKED = "<masked>"


def library_of(data: object) -> str:
    """The package that a value's class, or one of its bases, comes from."""
    packages = [base.__module__.partition(".")[0].lstrip("_") for base in type(data).__mro__]
    return next((name for name in packages if name in ("pandas", "polars", "pyspark", "duckdb")), packages[0])


def quoted(name: object) -> str:
    """A column's name, as SQL and Sluice's expressions write it."""
    return '"' + str(name).replace('"', '""') + '"'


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
        self.data = _native.Data.from_locations(name, texts(locations))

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


class Frame(Input):
    """Rows in this process, which can be picked by position."""

    names: list[str]

    def pick(self, rows: memoryview, reasons: list[str], masked: list[bool]) -> Any:
        """The rows at these positions, with `_row` and `_failed_checks`, and with some columns masked."""
        raise NotImplementedError

    def without(self, rows: memoryview) -> Any:
        raise NotImplementedError

    def added(self, name: str) -> str:
        """What to call a column of Sluice's own, so that it replaces none of the frame's."""
        choices = (name if copy == 1 else f"{name} ({copy})" for copy in count(1))
        return next(choice for choice in choices if choice not in self.names)

    def _rows(self, run: _native.Run, set_aside: bool) -> tuple[memoryview, list[str]]:
        positions, reasons, reason_texts = run.rows(self.data, set_aside)
        return memoryview(positions).cast("q"), [reason_texts[i] for i in memoryview(reasons).cast("i")]

    def failed_rows(self, run: _native.Run) -> Any:
        return self.pick(*self._rows(run, False), run.masked(self.data, self.names))

    def split(self, run: _native.Run) -> tuple[Any, Any]:
        rows, reasons = self._rows(run, True)
        return self.without(rows), self.pick(rows, reasons, [False] * len(self.names))


def open_input(name: str, data: Any, engines: dict[int, _native.Engine]) -> Input:
    """`engines` is shared by the tables of one run, so that those of one session can be joined there."""
    if isinstance(data, Input):
        return data
    if isinstance(data, str | os.PathLike) or (
        isinstance(data, list | tuple) and data and all(isinstance(item, str | os.PathLike) for item in data)
    ):
        return Files(name, data)
    library = library_of(data)
    if library == "pandas" and hasattr(data, "columns"):
        from ._pandas import PandasFrame

        return PandasFrame(name, data)
    if library == "polars" and hasattr(data, "collect_schema"):
        from ._polars import PolarsFrame

        return PolarsFrame(name, data)
    if library == "pyspark" and hasattr(data, "sparkSession"):
        from ._spark import SparkFrame

        return SparkFrame(name, data, engines)
    if hasattr(data, "__arrow_c_stream__") and library not in ("pandas", "polars"):
        from ._arrow import open_stream

        return open_stream(name, data)
    raise _native.Error(
        f"cannot check a {type(data).__name__}: give a data frame, an Arrow stream, a path, a URL, or a dict of these"
    )

"""What every kind of data can do: go in, and give its rows back. Each library's own kind has a module."""

import os
from typing import Any, NamedTuple

from . import _native
from ._values import as_texts

MASKED = _native.MASKED
# The name of the table whose data came by itself, and not in a dict.
UNNAMED = ""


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
        self.data = _native.Data.from_locations(name, as_texts(locations))


def failed_rows_of_files(run: _native.Run, table: str | None) -> Any:
    """Those of one table, or with None of all together."""
    import tempfile

    import_pyarrow("failed_rows() on files")
    import pyarrow.parquet

    with tempfile.TemporaryDirectory() as folder:
        path = os.path.join(folder, "rows.parquet")
        run.write_failed_rows(path, table)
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
        return self.pick(self._rows(run, set_aside=False), run.masks(self.data))

    def split(self, run: _native.Run) -> tuple[Any, Any]:
        rows = self._rows(run, set_aside=True)
        return self.without(rows), self.pick(rows, _native.Masks())


class Stream(Input):
    """With no PyArrow to hold its rows, it can be checked but not taken apart."""

    _NEEDS_PYARROW = "taking rows from an Arrow stream needs the pyarrow package"

    def __init__(self, name: str, stream: Any) -> None:
        self.data = _native.Data.from_stream(name, stream.__arrow_c_stream__())

    def failed_rows(self, run: _native.Run) -> Any:
        raise _native.Error(self._NEEDS_PYARROW)

    def split(self, run: _native.Run) -> tuple[Any, Any]:
        raise _native.Error(self._NEEDS_PYARROW)

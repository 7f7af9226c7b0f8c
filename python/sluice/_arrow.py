"""PyArrow tables, DuckDB relations, and anything else with `__arrow_c_stream__`."""

from importlib.util import find_spec
from itertools import pairwise
from typing import Any

from . import _native
from ._frames import MASKED, Frame, Input, library_of, quoted

# Marks a field whose values were replaced, and so are no longer of its type.
HIDDEN = {b"sluice": b"masked"}


class Stream(Input):
    """With no PyArrow to hold its rows, it can be checked but not taken apart."""

    def __init__(self, name: str, stream: Any) -> None:
        self.data = _native.Data.from_stream(name, stream.__arrow_c_stream__())

    def failed_rows(self, run: _native.Run) -> Any:
        raise _native.Error("taking rows from an Arrow stream needs the pyarrow package")

    split = failed_rows


def _with_offsets_as_text(relation: Any) -> Any:
    """Arrow has no time of day with an offset, and DuckDB would drop the offset."""
    names = [
        quoted(name) for name, kind in zip(relation.columns, relation.types, strict=True) if "TIME WITH" in str(kind)
    ]
    casts = ", ".join(f"CAST({name} AS VARCHAR) AS {name}" for name in names)
    return relation.project(f"* REPLACE ({casts})") if names else relation


class ArrowFrame(Frame):
    def __init__(self, name: str, given: Any) -> None:
        import pyarrow as pa

        self._relation = given if library_of(given) == "duckdb" else None
        self._is_batch = isinstance(given, pa.RecordBatch)
        if self._relation is not None:
            given = _with_offsets_as_text(given)
        try:
            self._table = given if isinstance(given, pa.Table) else pa.RecordBatchReader.from_stream(given).read_all()
        except (pa.ArrowException, OSError) as error:
            raise _native.Error(f"cannot read the Arrow stream: {error}") from error
        self.is_spent = len(self._table) == 0 and not hasattr(given, "__len__")
        self.names = self._table.column_names
        self.data = _native.Data.from_stream(name, self._table.__arrow_c_stream__())

    def _like_input(self, table: Any) -> Any:
        import pyarrow as pa

        if self._relation is not None:
            # On the caller's own connection, where DuckDB finds `table` among this function's variables, and with
            # the types that Arrow has no names for.
            types = zip(self.names, self._relation.types, table.schema, strict=False)
            casts = [
                f"CAST({quoted(name)} AS {kind}) AS {quoted(name)}"
                for name, kind, field in types
                if field.metadata != HIDDEN
            ]
            replaced = f" REPLACE ({', '.join(casts)})" if casts else ""
            return self._relation.query("sluice_input", f'SELECT *{replaced} FROM "table"')
        return (
            pa.RecordBatch.from_arrays([column.combine_chunks() for column in table.columns], schema=table.schema)
            if self._is_batch
            else table
        )

    def _slices(self, spans: Any) -> Any:
        """Works for every type, as `take` does not."""
        import pyarrow as pa

        return pa.concat_tables(
            [self._table.slice(0, 0), *(self._table.slice(start, end - start) for start, end in spans if end > start)]
        )

    def pick(self, rows: memoryview, reasons: list[str], masked: list[bool]) -> Any:
        import pyarrow as pa
        import pyarrow.compute as pc

        positions = pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(rows)])
        try:
            table = self._table.take(positions)
        except pa.ArrowNotImplementedError:
            table = self._slices((row, row + 1) for row in rows)
        for i in (i for i, hidden in enumerate(masked) if hidden):
            table = table.set_column(
                i, pa.field(self.names[i], pa.string(), metadata=HIDDEN), pa.repeat(MASKED, len(rows))
            )
        return self._like_input(
            table.append_column(self.added("_row"), pc.add(positions, 1)).append_column(
                self.added("_failed_checks"), pa.array(reasons, pa.string())
            )
        )

    def without(self, rows: memoryview) -> Any:
        return self._like_input(
            self._slices((before + 1, after) for before, after in pairwise([-1, *rows, len(self._table)]))
        )


def open_stream(name: str, data: Any) -> Input:
    return ArrowFrame(name, data) if find_spec("pyarrow") else Stream(name, data)

from datetime import date
from decimal import Decimal
from numbers import Real
from typing import Any

import polars as pl

from . import _native
from ._frames import Frame, Rows
from ._guard import Guard
from ._spelling import Spellings, valid_text

# Polars holds objects of any one of these types exactly, or refuses.
_EXACT = ({bool}, {int}, {float}, {bytes}, {date})


def _is_missing(item: Any) -> bool:
    is_nan = isinstance(item, Real | Decimal) and item != item
    return item is None or is_nan or type(item).__name__ in ("NAType", "NaTType")


def _from_objects(column: pl.Series) -> pl.Series:
    """Arrow has no type for Python objects."""
    items = [None if _is_missing(item) else item for item in column]
    kinds = {type(item) for item in items if item is not None}
    fits_a_float = all(abs(item) <= 2**53 for item in items if type(item) is int)
    if fits_a_float and kinds in _EXACT:
        return pl.Series(column.name, items)
    if fits_a_float and kinds == {int, float}:
        return pl.Series(column.name, items, pl.Float64, strict=False)
    spellings = Spellings(item for item in items if isinstance(item, str))

    def text(item: object) -> str:
        return valid_text(item) if isinstance(item, str) else spellings.of(item)

    texts = pl.Series(column.name, [None if item is None else text(item) for item in items], pl.String)
    are_numbers = bool not in kinds and all(issubclass(kind, Real | Decimal) for kind in kinds)
    # Older releases of Polars have no extension types.
    if are_numbers and hasattr(pl, "Extension"):
        return texts.ext.to(pl.Extension("sluice.number", pl.String))
    return texts


def _export(frame: pl.DataFrame, wanted: list[bool]) -> object:
    nulls = pl.Series([None]).new_from_index(0, frame.height)
    columns = []
    for column, is_wanted in zip(frame.get_columns(), wanted, strict=True):
        if not is_wanted:
            columns.append(nulls.alias(column.name))
        elif column.dtype == pl.Object:
            columns.append(_from_objects(column))
        else:
            columns.append(column)
    return pl.DataFrame(columns).__arrow_c_stream__()


def _integers(items: memoryview) -> pl.Series:
    """A block at a time, since a list of them all would take five times the memory."""
    step = 1 << 16
    series = pl.Series(dtype=pl.Int64)
    for start in range(0, len(items), step):
        series.append(pl.Series(items[start : start + step].tolist(), dtype=pl.Int64))
    return series.rechunk()


class PolarsFrame(Frame):
    def __init__(self, name: str, given: Any, guard: Guard) -> None:
        self._is_lazy = isinstance(given, pl.LazyFrame)
        # A lazy frame is collected once, since a second run might give its rows in another order.
        frame: pl.DataFrame = guard.call("collect the lazy frame", given.collect) if self._is_lazy else given.clone()
        self._frame = frame
        self.names = frame.columns

        def load(wanted: list[bool]) -> object:
            return guard.call("convert the Polars frame", lambda: _export(frame, wanted))

        def take(rows: list[int]) -> object:
            return guard.call("convert the Polars frame", lambda: _export(frame[rows], [True] * frame.width))

        self.data = _native.Data.from_frame(name, self.names, [], load, take)

    def _like_input(self, frame: pl.DataFrame) -> Any:
        return frame.lazy() if self._is_lazy else frame

    def pick(self, rows: Rows, masks: _native.Masks) -> Any:
        from ._polars_masks import masked_frame

        positions = _integers(rows.positions)
        picked = self._frame[positions]
        if masks:
            picked = masked_frame(picked, self._frame, masks)
        row, failed_checks = self.added_names()
        reasons = pl.Series(failed_checks, rows.reason_texts, pl.String).gather(_integers(rows.reasons))
        return self._like_input(picked.hstack([(positions + 1).alias(row), reasons]))

    def without(self, rows: Rows) -> Any:
        kept = pl.repeat(True, self._frame.height, eager=True).scatter(_integers(rows.positions), False)
        return self._like_input(self._frame.filter(kept))

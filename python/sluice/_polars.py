import math
from typing import Any

import polars as pl

from . import _native
from ._frames import MASKED, Frame


def _text(item: object) -> str | None:
    return None if item is None or (isinstance(item, float) and math.isnan(item)) else str(item)


def exportable(frame: pl.DataFrame, wide_as: pl.DataType) -> pl.DataFrame:
    """Arrow has no type for Python objects or for 128-bit integers."""
    objects = [
        pl.Series(name, [_text(item) for item in frame[name]], pl.String)
        for name, kind in frame.schema.items()
        if kind == pl.Object
    ]
    wide = [
        pl.col(name).cast(wide_as) for name, kind in frame.schema.items() if kind.is_integer() and "128" in str(kind)
    ]
    return frame.with_columns(*objects, *wide) if objects or wide else frame


class PolarsFrame(Frame):
    def __init__(self, name: str, given: Any) -> None:
        self._is_lazy = isinstance(given, pl.LazyFrame)
        try:
            # A lazy frame is collected once, since a second run might give its rows in another order.
            frame: pl.DataFrame = given.collect() if self._is_lazy else given.clone()
        except pl.exceptions.PolarsError as error:
            raise _native.Error(f"cannot collect the lazy frame: {error}") from error
        self._frame = frame
        self.names = names = frame.columns

        def load(wanted: list[bool]) -> object:
            unwanted = [
                pl.lit(None).alias(column) for column, is_wanted in zip(names, wanted, strict=True) if not is_wanted
            ]
            return exportable(frame.with_columns(unwanted), pl.Decimal(38, 0)).__arrow_c_stream__()

        self.data = _native.Data.from_frame(
            name, names, load, lambda rows: exportable(frame[rows], pl.String()).__arrow_c_stream__()
        )

    def _like_input(self, frame: pl.DataFrame) -> Any:
        return frame.lazy() if self._is_lazy else frame

    def pick(self, rows: memoryview, reasons: list[str], masked: list[bool]) -> Any:
        positions = pl.Series(rows.tolist(), dtype=pl.Int64)
        hidden = [pl.lit(MASKED).alias(name) for name, is_masked in zip(self.names, masked, strict=True) if is_masked]
        return self._like_input(
            self._frame[positions].with_columns(
                *hidden,
                (positions + 1).alias(self.added("_row")),
                pl.Series(self.added("_failed_checks"), reasons, pl.String),
            )
        )

    def without(self, rows: memoryview) -> Any:
        return self._like_input(
            self._frame.filter(pl.repeat(True, self._frame.height, eager=True).scatter(rows.tolist(), False))
        )

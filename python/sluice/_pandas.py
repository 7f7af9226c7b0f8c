from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from . import _native
from ._frames import MASKED, Frame, import_pyarrow

pa = import_pyarrow("checking a pandas frame")

# For the other kinds that pandas infers, PyArrow would quietly turn one type into another.
_UNIFORM = {"string", "bytes", "integer", "floating", "decimal", "boolean", "time", "timedelta", "empty"}
_REFUSALS = (pa.ArrowException, OverflowError, TypeError, ValueError)


def _mixed(series: pd.Series) -> Any:
    """A union, in which each value keeps its own type. What Arrow has no type for becomes its text."""
    children: list[list[object]] = [[], [], [], []]
    kinds, offsets = [], []
    for item, is_missing in zip(series, series.isna(), strict=True):
        value = item.item() if isinstance(item, np.number | np.bool_) else item
        if isinstance(value, Decimal) and value.is_finite():
            value = int(value) if value == int(value) else float(value) if value == float(value) else value
        if isinstance(value, datetime) and value.tzinfo:
            value = value.astimezone(UTC)
        kind = (
            0
            if isinstance(value, bool)
            else 1
            if isinstance(value, int) and abs(value) < 2**63
            else 2
            if isinstance(value, float)
            else 3
        )
        kinds.append(kind)
        offsets.append(len(children[kind]))
        children[kind].append(
            None if is_missing else value if kind < 3 else str(value).encode(errors="backslashreplace").decode()
        )
    arrays = [
        pa.array(values, kind)
        for values, kind in zip(children, (pa.bool_(), pa.int64(), pa.float64(), pa.large_string()), strict=True)
    ]
    return pa.UnionArray.from_dense(pa.array(kinds, pa.int8()), pa.array(offsets, pa.int32()), arrays)


def _is_uniform(series: pd.Series) -> bool:
    inferred = pd.api.types.infer_dtype(series, skipna=True)
    if inferred == "datetime":
        # PyArrow would drop nanoseconds, and take a time with no zone for one in UTC.
        times = series.dropna()
        return len({not each.tzinfo for each in times}) <= 1 and not any(
            getattr(each, "nanosecond", 0) for each in times
        )
    if inferred in _UNIFORM:
        return True
    kinds = set(map(type, series.dropna()))
    return len(kinds) <= 1 and kinds != {tuple}


def to_arrow(series: pd.Series) -> Any:
    if isinstance(series.dtype, pd.SparseDtype):
        series = series.sparse.to_dense()
    if isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    try:
        if isinstance(series.dtype, np.dtype) and series.dtype.kind in "fiu":
            # With no copy and no search for NaN, which is missing to Sluice as it is.
            return pa.array(series.to_numpy())
        if series.dtype != object or _is_uniform(series):
            return pa.array(series, from_pandas=True)
    except _REFUSALS:
        pass
    return _mixed(series.astype(object))


def _is_plain(series: pd.Series) -> bool:
    """Whether pandas and Sluice agree on what is missing. In a nullable column of floats, pandas' NaN is a value."""
    kind = series.dtype.kind
    return bool(series.dtype != object and kind != "c" and (kind != "f" or isinstance(series.dtype, np.dtype)))


def identities(series: pd.Series) -> Any:
    """An array whose values are missing, and are equal, exactly where pandas says that the series' are."""
    if _is_plain(series) and not isinstance(series.dtype, pd.CategoricalDtype | pd.PeriodDtype):
        return to_arrow(series)
    if pd.api.types.infer_dtype(series, skipna=True) == "string":
        try:
            return pa.array(series, pa.large_string(), from_pandas=True)
        except _REFUSALS:
            pass
    try:
        codes = (
            series.cat.codes.to_numpy() if isinstance(series.dtype, pd.CategoricalDtype) else pd.factorize(series)[0]
        )
    except TypeError:
        return to_arrow(series)
    return pa.array(codes, mask=codes < 0)


def presence(series: pd.Series) -> Any:
    """An array that is missing exactly where the series is."""
    if _is_plain(series) and not isinstance(series.dtype, pd.PeriodDtype):
        return to_arrow(series)
    missing = series.isna().to_numpy()
    return pa.array(missing.view(np.uint8), mask=missing)


class PandasFrame(Frame):
    def __init__(self, name: str, given: pd.DataFrame) -> None:
        self._frame = frame = given.copy(deep=False)
        self.names = names = [str(label) for label in frame.columns]

        def export(rows: pd.DataFrame, wanted: list[bool]) -> object:
            nulls = pa.nulls(len(rows))
            arrays = [to_arrow(rows.iloc[:, i]) if is_wanted else nulls for i, is_wanted in enumerate(wanted)]
            return pa.table(arrays or [nulls], names=names or [""]).__arrow_c_stream__()

        self.data = _native.Data.from_frame(
            name,
            names,
            lambda wanted: export(frame, wanted),
            lambda rows: export(frame.iloc[rows], [True] * len(names)),
        )

    def pick(self, rows: memoryview, reasons: list[str], masked: list[bool]) -> Any:
        positions = np.asarray(rows)
        picked = self._frame.iloc[positions].copy()
        for i in np.flatnonzero(masked):
            picked.isetitem(i, [MASKED] * len(picked))
        if any(masked[i] for i, label in enumerate(picked.columns) if label in picked.index.names):
            picked = picked.reset_index(drop=True)
        picked[self.added("_row")] = positions + 1
        picked[self.added("_failed_checks")] = pd.array(reasons, dtype=str)
        return picked

    def without(self, rows: memoryview) -> Any:
        kept = np.ones(len(self._frame), dtype=bool)
        kept[np.asarray(rows)] = False
        return self._frame.iloc[kept]

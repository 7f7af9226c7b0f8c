"""A pandas column as an Arrow array."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd

from ._frames import import_pyarrow

pa = import_pyarrow("checking a pandas frame")

# PyArrow converts objects of any one of these types exactly, or refuses.
_EXACT = {bool, int, float, str, bytes, Decimal, date, timedelta, UUID, np.ndarray}
_REFUSALS = (pa.ArrowException, ArithmeticError, TypeError, ValueError, RecursionError)


def objects_of(items: list[Any]) -> pd.Series:
    return pd.Series(np.fromiter(items, object, len(items)), dtype=object)


def dicts_of(series: pd.Series) -> list[dict[Any, Any]]:
    """With an empty one for each value that is no dict."""
    return [item if isinstance(item, dict) else {} for item in series]


def _children_of(series: pd.Series) -> dict[Any, pd.Series]:
    """For each key of a column's dicts, the column of its values."""
    dicts = dicts_of(series)
    keys = dict.fromkeys(key for each in dicts for key in each)
    return {key: objects_of([each.get(key) for each in dicts]) for key in keys}


def _struct(series: pd.Series, missing: Any) -> Any | None:
    children = _children_of(series)
    if not children or not all(isinstance(key, str) for key in children):
        return None
    arrays = [to_arrow(child) for child in children.values()]
    return pa.StructArray.from_arrays(arrays, names=list(children), mask=pa.array(missing))


def _list(series: pd.Series, missing: Any) -> Any:
    lists = [item if isinstance(item, list) else [] for item in series]
    offsets = pa.array(np.cumsum([0, *map(len, lists)]), pa.int64())
    items = to_arrow(objects_of([item for each in lists for item in each]))
    return pa.LargeListArray.from_arrays(offsets, items, mask=pa.array(missing))


def _timestamps(series: pd.Series, present: pd.Series) -> Any | None:
    """PyArrow would drop nanoseconds, and take a time with no zone for one in UTC."""
    has_zone = [each.tzinfo is not None for each in present]
    if any(has_zone) and not all(has_zone):
        return None
    return pa.array(pd.to_datetime(series, utc=any(has_zone), cache=False), from_pandas=True)


def _uniform(series: pd.Series) -> Any | None:
    """Objects that are all of one type that Arrow has. None for any others."""
    if pd.api.types.infer_dtype(series, skipna=True) == "string":
        return pa.array(series, from_pandas=True)
    missing = series.isna().to_numpy()
    present = series[~missing]
    kinds = set(map(type, present))
    if not kinds:
        return pa.nulls(len(series))
    if kinds <= {datetime, pd.Timestamp}:
        return _timestamps(series, present)
    if len(kinds) > 1:
        return None
    (kind,) = kinds
    if issubclass(kind, dict):
        return _struct(series, missing)
    if kind is list:
        return _list(series, missing)
    is_numpy_number = issubclass(kind, np.generic) and np.dtype(kind).kind in "biuf"
    is_plain_time = kind is time and not any(each.tzinfo for each in present)
    if kind in _EXACT or is_numpy_number or is_plain_time:
        return pa.array(np.where(missing, None, series.to_numpy()))
    return None


def _dense(series: pd.Series) -> pd.Series:
    """`to_dense` alone would turn integers beside a missing one into floats."""
    has_gaps = series.dtype.subtype.kind in "biu" and pd.isna(series.dtype.fill_value)
    if not has_gaps:
        return series.sparse.to_dense()
    values = np.full(len(series), None, object)
    values[series.array.sp_index.indices] = series.array.sp_values
    return pd.Series(values, dtype=object)


def _typed(series: pd.Series) -> Any | None:
    dtype = series.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        codes = series.cat.codes.to_numpy()
        categories = to_arrow(series.cat.categories.to_series())
        return pa.DictionaryArray.from_arrays(pa.array(codes, mask=codes < 0), categories, safe=False)
    if isinstance(dtype, pd.PeriodDtype):
        return pa.array(series.dt.to_timestamp(), from_pandas=True)
    if isinstance(dtype, np.dtype) and dtype.kind in "fiu":
        # With no copy and no search for NaN, which is missing to Sluice as it is.
        return pa.array(series.to_numpy())
    is_objects = isinstance(dtype, np.dtype) and dtype.kind == "O"
    return _uniform(series) if is_objects else pa.array(series, from_pandas=True)


def to_arrow(series: pd.Series) -> Any:
    if isinstance(series.dtype, pd.SparseDtype):
        series = _dense(series)
    try:
        array = _typed(series)
    except _REFUSALS:
        array = None
    if array is not None:
        return array
    from ._pandas_objects import value_by_value

    return value_by_value(series.astype(object))


def _is_plain(series: pd.Series) -> bool:
    """Whether pandas and Sluice agree on what is missing, and on what is equal.

    In a nullable column of floats, pandas' NaN is a value; and to pandas, a month is not 30 days.
    """
    dtype = series.dtype
    if isinstance(dtype, np.dtype):
        return dtype.kind in "biumM" or (dtype.kind == "f" and dtype.itemsize <= 8)
    if isinstance(dtype, pd.ArrowDtype) and pa.types.is_interval(dtype.pyarrow_dtype):
        return False
    return dtype.kind not in "fc" and not isinstance(dtype, pd.CategoricalDtype | pd.PeriodDtype | pd.SparseDtype)


def identities(series: pd.Series) -> Any:
    """An array whose values are missing, and are equal, exactly where pandas says that the series' are."""
    if _is_plain(series):
        return to_arrow(series)
    with suppress(*_REFUSALS):
        if series.dtype == object and pd.api.types.infer_dtype(series, skipna=True) == "string":
            return pa.array(series, pa.large_string(), from_pandas=True)
    try:
        is_coded = isinstance(series.dtype, pd.CategoricalDtype)
        codes = series.cat.codes.to_numpy() if is_coded else pd.factorize(series)[0]
    except _REFUSALS:
        return to_arrow(series)
    return pa.array(codes, mask=codes < 0)


def presence(series: pd.Series) -> Any:
    """An array that is missing exactly where the series is."""
    if _is_plain(series):
        return to_arrow(series)
    missing = np.asarray(series.isna())
    return pa.array(missing.view(np.uint8), mask=missing)

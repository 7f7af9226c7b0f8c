"""A column of Python objects in which each value keeps its own type. PyArrow would quietly turn one into another."""

import json
import math
from collections import deque
from collections.abc import Mapping, Set
from datetime import timedelta
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ._spelling import Spellings, valid_text


class _OwnType(pa.ExtensionType):  # type: ignore[misc]
    """An extension type that the library reads."""

    def __arrow_ext_serialize__(self) -> bytes:
        return b""

    @classmethod
    def __arrow_ext_deserialize__(cls, storage: Any, serialized: bytes) -> Any:
        return next(own for own in _TYPES.values() if isinstance(own, _OwnType) and own.storage_type == storage)


_TYPES = {
    "boolean": pa.bool_(),
    "integer": pa.int64(),
    "float": pa.float64(),
    "number": _OwnType(pa.large_string(), "sluice.number"),
    "duration": _OwnType(pa.decimal128(38, 0), "sluice.nanoseconds"),
    "nested": _OwnType(pa.large_binary(), "sluice.nested"),
    "bytes": pa.large_binary(),
    "text": pa.large_string(),
}
_COLLECTIONS = (list, tuple, deque, Set, Mapping, np.ndarray, pd.Series, pd.Index, pd.api.extensions.ExtensionArray)
_NANOSECONDS_IN = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


def _nanoseconds(value: timedelta) -> int:
    if isinstance(value, pd.Timedelta):
        return int(value.to_timedelta64().view(np.int64)) * _NANOSECONDS_IN[value.unit]
    return value // timedelta(microseconds=1) * 1000


def _exact_number(value: Decimal) -> tuple[str, object]:
    """Equal numbers take the same form, whatever their types."""
    is_kept_whole = value.is_finite() and value.adjusted() < 38 and value == int(value)
    if is_kept_whole and value.adjusted() < 18:
        return "integer", int(value)
    if not is_kept_whole and value == float(value):
        return "float", float(value)
    digits = format(value, "f")
    return "number", digits.rstrip("0").rstrip(".") if "." in digits else digits


def _plain(item: Any) -> object:
    """A NumPy scalar as the object of Python's or pandas' that is equal to it, if there is one."""
    if isinstance(item, np.datetime64 | np.timedelta64):
        try:
            plain = pd.Timestamp(item) if isinstance(item, np.datetime64) else pd.Timedelta(item)
        except (ValueError, OverflowError):
            return item
        return plain if plain.to_numpy() == item else item
    plain = item.item() if isinstance(item, np.number | np.bool_) else item
    return plain.real if isinstance(plain, complex) and plain.imag == 0 else plain


def _for_json(item: Any) -> object:
    value = _plain(item)
    if isinstance(value, Mapping):
        return {valid_text(str(key)): _for_json(each) for key, each in value.items()}
    if isinstance(value, Set):
        return sorted(map(_for_json, value), key=repr)
    if isinstance(value, np.ndarray):
        return _for_json(value.tolist())
    if isinstance(value, _COLLECTIONS):
        return [_for_json(each) for each in value]
    if pd.isna(value) is True:
        return None
    is_in_json = isinstance(value, int) or (isinstance(value, float) and math.isfinite(value))
    return value if is_in_json else valid_text(str(value))


def _as_json(collection: object) -> str:
    try:
        plain = _for_json(collection)
    except RecursionError:
        plain = [valid_text(str(collection))]
    return json.dumps(plain, ensure_ascii=False, separators=(",", ":"))


def _typed(item: object, spellings: Spellings) -> tuple[str, object]:
    """A key of _TYPES, and the value as that type stores it."""
    value = _plain(item)
    if isinstance(value, str):
        return "text", valid_text(value)
    if isinstance(value, bool):
        return "boolean", value
    if isinstance(value, int) and abs(value) < 2**63:
        return "integer", int(value)
    if isinstance(value, float):
        return "float", value
    if isinstance(value, int | Decimal):
        return _exact_number(Decimal(value))
    if isinstance(value, timedelta):
        return "duration", _nanoseconds(value)
    if isinstance(value, bytes):
        return "bytes", value
    if isinstance(value, _COLLECTIONS):
        return "nested", _as_json(spellings.first_equal(value)).encode()
    return "text", spellings.of(value)


def _array(kind: str, values: list[object]) -> Any:
    wanted = _TYPES[kind]
    if isinstance(wanted, _OwnType):
        return pa.ExtensionArray.from_storage(wanted, pa.array(values, wanted.storage_type))
    return pa.array(values, wanted)


def value_by_value(series: pd.Series) -> Any:
    """A union, unless the values turn out to be of one type. What Arrow has no type for becomes its text."""
    items = series.tolist()
    spellings = Spellings(item for item in items if isinstance(item, str))
    kinds: list[str | None] = []
    values: list[object] = []
    for item, is_missing in zip(items, series.isna(), strict=True):
        kind, value = (None, None) if is_missing else _typed(item, spellings)
        kinds.append(kind)
        values.append(value)
    used = [kind for kind in dict.fromkeys(kinds) if kind is not None]
    # The text of a time must stay in a column of mixed types, where it is read as a time. So must JSON.
    if len(used) == 1 and used[0] not in ("text", "nested"):
        return _array(used[0], values)
    return _union(kinds, values, used or ["text"])


def _union(kinds: list[str | None], values: list[object], used: list[str]) -> Any:
    codes = [0 if kind is None else used.index(kind) for kind in kinds]
    children: list[list[object]] = [[] for _ in used]
    offsets = []
    for code, value in zip(codes, values, strict=True):
        offsets.append(len(children[code]))
        children[code].append(value)
    arrays = [_array(kind, child) for kind, child in zip(used, children, strict=True)]
    return pa.UnionArray.from_dense(pa.array(codes, pa.int8()), pa.array(offsets, pa.int32()), arrays)

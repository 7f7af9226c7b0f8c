"""Python's values as the text that the library reads."""

import json
import os
from collections.abc import Iterable, Mapping
from datetime import date, time, timedelta
from enum import Enum
from typing import Any


def _is_numpy_time(value: Any) -> bool:
    return getattr(getattr(value, "dtype", None), "kind", "") == "M" and hasattr(value, "astype")


def _plain(value: Any) -> object:
    """For a value that JSON has no form for, one that is a step nearer to it."""
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, bytes):
        return value.decode()
    if _is_numpy_time(value):
        return value.astype(str).tolist()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f}s"
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return list(value) if isinstance(value, Iterable) else str(value)


def as_json(value: object) -> str:
    """The library reads it as YAML."""
    return json.dumps(value, default=_plain, ensure_ascii=False)


def as_text(value: object) -> str:
    plain = value if isinstance(value, str | int | float | list | tuple | dict) else _plain(value)
    return plain if isinstance(plain, str) else as_json(plain)


def as_texts(value: Any) -> list[str]:
    return [as_text(item) for item in value] if isinstance(value, list | tuple | set) else [as_text(value)]

"""Checks the keywords that say which history a call is about."""

import operator
import os
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, TypedDict

from . import _native
from ._keywords import Path
from ._options import as_names, given_options, is_path
from ._values import as_text


class HistoryKeywords(TypedDict, total=False):
    """Which history, and which part of it. All but `user` are the command's options."""

    suite: Path
    history: Path
    env: str
    table: str
    mask: str | Sequence[str]
    var: Mapping[str, object]
    vars: Mapping[str, object]
    now: str | date
    user: str


def whole_number(name: str, value: Any) -> int:
    is_whole = hasattr(value, "__index__") and not isinstance(value, bool)
    if not is_whole or not 0 <= value < 2**63:
        raise _native.Error(f"`{name}` must be a whole number from 0 up")
    return operator.index(value)


def _converted(name: str, value: Any) -> object:
    match name:
        case "suite" | "history":
            if not is_path(value):
                raise _native.Error(f"`{name}` takes a path, not a value of type {type(value).__name__}")
            return os.fsdecode(value)
        case "mask":
            return as_names(value)
        case "var":
            return {key: as_text(each) for key, each in value.items()}
        case _:
            return as_text(value)


def history_of(keywords: HistoryKeywords) -> _native.History:
    options = _native.HistoryOptions()
    for name, value in given_options(keywords, HistoryKeywords.__annotations__).items():
        setattr(options, name, _converted(name, value))
    return _native.History(options)

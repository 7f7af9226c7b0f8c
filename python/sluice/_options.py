"""Turns Python's suites and keywords into what the library takes."""

import json
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, time, timedelta
from enum import Enum
from typing import Any, TypeAlias, TypedDict

from . import _native

Path: TypeAlias = str | os.PathLike[str]
Suite: TypeAlias = Path | Mapping[str, Any] | Sequence[Mapping[str, Any] | str] | None


class Keywords(TypedDict, total=False):
    """The options of `sluice check`."""

    not_null: str | Sequence[str]
    unique: str | Sequence[str]
    min_rows: int
    max_rows: int
    table: str
    mask: str | Sequence[str]
    var: Mapping[str, object]
    now: str | date
    report: Path | Sequence[Path]
    failed_rows: Path
    publish: Path
    quarantine: Path
    max_quarantined: int | float | str
    max_record_anomalies: int
    max_source_records: int
    scan_id: int
    history: Path
    no_history: bool
    threads: int
    memory_limit: int | str
    query: str
    driver: str
    input_format: str
    delimiter: str
    encoding: str
    skip_rows: int
    header: bool | Sequence[str]
    sheet: str
    null_values: Sequence[str] | Mapping[str, Sequence[str]]
    quoted_empty: str
    skip_empty_rows: bool
    trim: bool
    types: Mapping[str, str]
    decimal: str
    thousands: str
    date_format: str
    timezone: str


def _plain(value: Any) -> object:
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, bytes):
        return value.decode()
    if getattr(getattr(value, "dtype", None), "kind", "") == "M" and hasattr(value, "astype"):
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


def _yaml(value: object) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False)


def _text(value: object) -> str:
    plain = value if isinstance(value, str | int | float | list | tuple | dict) else _plain(value)
    return plain if isinstance(plain, str) else _yaml(plain)


def texts(value: Any) -> list[str]:
    return [_text(item) for item in value] if isinstance(value, list | tuple | set) else [_text(value)]


def _fields(value: object) -> list[str]:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else texts(value)


def _load(suite: Suite, variables: Iterable[str]) -> _native.Suite:
    if isinstance(suite, str | os.PathLike):
        return (
            _native.Suite.from_yaml(suite)
            if isinstance(suite, str) and "\n" in suite
            else _native.Suite.from_file(os.fspath(suite))
        )
    if isinstance(suite, Mapping):
        return _native.Suite.from_yaml(_yaml(suite if "checks" in suite or "tables" in suite else {"checks": [suite]}))
    # A list may be built from data, so nothing in it is looked up in the environment.
    wanted = "|".join(re.escape(name) + "}" for name in variables) or "$^"
    return _native.Suite.from_yaml(re.sub(rf"\$\{{(?!{wanted})", "$${", _yaml({"checks": suite})))


def prepare(suite: Suite, keywords: Mapping[str, Any]) -> tuple[_native.Suite, _native.Options]:
    aliases = {"vars": "var", "reports": "report", "masked": "mask", "format": "input_format"}
    given = {aliases.get(key, key): value for key, value in keywords.items() if value is not None}
    for key in given.keys() - Keywords.__annotations__.keys():
        from difflib import get_close_matches

        raise _native.Error(
            f"unknown option {key!r}; did you mean {get_close_matches(key, Keywords.__annotations__, 1, 0)[0]!r}?"
        )

    checks: list[object] = [{rule: _fields(given.pop(rule))} for rule in ("not_null", "unique") if rule in given]
    if bounds := {bound: given.pop(f"{bound}_rows") for bound in ("min", "max") if f"{bound}_rows" in given}:
        checks.append({"row_count": bounds})
    loaded = _load(
        "sluice.yaml" if suite is None and not checks and os.path.exists("sluice.yaml") else suite, given.get("var", ())
    )
    loaded.extra_checks = [_yaml(check) for check in checks]

    options = _native.Options()
    options.mask = _fields(given.pop("mask", []))
    options.reports = texts(given.pop("report", []))
    options.vars = {name: _text(value) for name, value in given.pop("var", {}).items()}
    options.no_history = bool(given.pop("no_history", False))
    for key in given.keys() & {"scan_id", "max_record_anomalies", "max_source_records", "threads"}:
        try:
            setattr(options, key, given.pop(key))
        except TypeError:
            raise _native.Error(f"`{key}` must be a whole number from 0 up") from None
    for key in given.keys() & {"table", "now", "failed_rows", "history", "memory_limit"}:
        setattr(options, key, _text(given.pop(key)))
    options.settings = {key.removeprefix("input_"): _text(value) for key, value in given.items()}
    return loaded, options

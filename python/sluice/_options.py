"""Checks Python's keywords, and turns them into what the library takes. The catalogue says what each one is."""

import os
from collections.abc import Collection, Mapping
from typing import Any

from . import _native
from ._keywords import ALIASES, CHECK_ARGUMENTS, FORMS, TABLE_KEYS, Keywords
from ._suites import Suite, load_suite
from ._values import as_json, as_text, as_texts

_DEFAULT_SUITE = "sluice.yaml"


def as_names(value: object) -> list[str]:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else as_texts(value)


def is_path(value: object) -> bool:
    return isinstance(value, str | bytes | os.PathLike) and len(os.fspath(value)) > 0


def _path(name: str, value: Any) -> str:
    if is_path(value):
        return os.fsdecode(value)
    given = repr(value) if isinstance(value, bool | str) else f"a value of type {type(value).__name__}"
    advice = "; to keep no history, give no_history=True" if name == "history" else ""
    raise _native.Error(
        f"`{name}` takes a path, not {given}{advice}; to run everything and publish nothing, give dry_run=True"
    )


def as_list(value: Any) -> list[Any]:
    is_several = isinstance(value, Collection) and not isinstance(value, str | bytes | Mapping)
    return list(value) if is_several else [value]


def reports_in(keywords: Mapping[str, Any]) -> list[str]:
    """The paths of the reports, whatever else is wrong with the keywords."""
    given = [value for typed, value in keywords.items() if ALIASES.get(typed, typed) == "report"]
    return [os.fsdecode(each) for value in given for each in as_list(value) if is_path(each)]


def as_switch(name: str, value: object) -> bool:
    # The text "false" must not count as true.
    if value not in (True, False):
        raise _native.Error(f"`{name}` must be True or False")
    return bool(value)


def _text(name: str, value: object) -> str:
    """For an option that the library reads from text, and checks itself."""
    if FORMS[name] == "path":
        return _path(name, value)
    is_seconds = FORMS[name] == "duration" and type(value) in (int, float)
    return f"{value}s" if is_seconds else as_text(value)


def _set_count(options: _native.Options, name: str, value: object) -> None:
    try:
        setattr(options, name, value)
    except TypeError:
        raise _native.Error(f"`{name}` must be a whole number from 0 up") from None


def _set_member(options: _native.Options, name: str, value: Any) -> None:
    match FORMS[name]:
        case "count":
            _set_count(options, name, value)
        case "switch":
            setattr(options, name, as_switch(name, value))
        case "fields":
            setattr(options, name, as_names(value))
        case "paths":
            setattr(options, name, [_path(name, each) for each in as_list(value)])
        case "variables":
            setattr(options, name, {key: as_text(each) for key, each in value.items()})
        case _:
            setattr(options, name, _text(name, value))


def _unknown_option(name: str, valid: Collection[str]) -> _native.Error:
    from difflib import get_close_matches

    near = get_close_matches(name.lower(), valid, n=1, cutoff=0.7)
    if near:
        return _native.Error(f"unknown option {name!r}; did you mean {near[0]!r}?")
    return _native.Error(f"unknown option {name!r}; the options are {', '.join(sorted(valid))}")


def given_options(keywords: Mapping[str, Any], valid: Collection[str]) -> dict[str, Any]:
    """The options that have a value, each by its usual name."""
    given: dict[str, Any] = {}
    for typed, value in keywords.items():
        if value is None:
            continue
        name = ALIASES.get(typed, typed)
        if name not in valid:
            raise _unknown_option(name, valid)
        if name in given:
            raise _native.Error(f"`{name}` is given twice, under two of its names")
        given[name] = value
    return given


def _checks_in(given: Mapping[str, Any]) -> list[object]:
    """One for each rule that has a keyword, in the catalogue's order."""
    by_rule: dict[str, Any] = {}
    for name, (rule, argument) in CHECK_ARGUMENTS.items():
        if name not in given:
            continue
        if argument:
            by_rule.setdefault(rule, {})[argument] = given[name]
        else:
            by_rule[rule] = as_names(given[name])
    return [{rule: arguments} for rule, arguments in by_rule.items()]


def options_in(given: Mapping[str, Any]) -> _native.Options:
    options = _native.Options()
    settings = {}
    for name, value in given.items():
        if name in TABLE_KEYS:
            settings[TABLE_KEYS[name]] = _text(name, value)
        elif name not in CHECK_ARGUMENTS:
            _set_member(options, name, value)
    options.settings = settings
    return options


def prepare(suite: Suite, keywords: Mapping[str, Any]) -> tuple[_native.Suite, _native.Options]:
    given = given_options(keywords, Keywords.__annotations__)
    checks = _checks_in(given)
    if suite is None and not checks and os.path.exists(_DEFAULT_SUITE):
        suite = _DEFAULT_SUITE
    loaded = load_suite(suite, given.get("var", ()))
    loaded.extra_checks = [as_json(check) for check in checks]
    return loaded, options_in(given)

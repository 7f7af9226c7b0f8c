"""Turns each way to give a suite into what the library takes."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from . import _native
from ._keywords import Path
from ._values import as_json

Suite: TypeAlias = Path | Mapping[str, Any] | Sequence[Mapping[str, Any] | str] | None


def suite_path(suite: Suite) -> str | None:
    """None unless the suite is given as a file."""
    is_text = isinstance(suite, str) and "\n" in suite
    return os.fspath(suite) if isinstance(suite, str | os.PathLike) and not is_text else None


def suite_of_checks(checks: object, variables: Iterable[str] = ()) -> _native.Suite:
    """A list may be built from data, so nothing in it is looked up in the environment: only `variables` are."""
    text = as_json({"checks": checks})
    if "${" in text:
        unless_given = "".join(rf"(?!{re.escape(name)}(\}}|:-))" for name in variables)
        text = re.sub(r"\$\{" + unless_given, "$${", text)
    return _native.Suite.from_yaml(text)


def load_suite(suite: Suite, variables: Iterable[str]) -> _native.Suite:
    path = suite_path(suite)
    if path is not None:
        return _native.Suite.from_file(path)
    if isinstance(suite, str):
        return _native.Suite.from_yaml(suite)
    if isinstance(suite, Mapping):
        is_one_check = not any(key in suite for key in ("checks", "tables", "include", "use", "defaults"))
        return _native.Suite.from_yaml(as_json({"checks": [suite]} if is_one_check else suite))
    return suite_of_checks(suite, variables)

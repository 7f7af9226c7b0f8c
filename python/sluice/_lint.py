"""Finds the errors in a suite without its data."""

from collections.abc import Mapping
from typing import NamedTuple

from . import _native
from ._suites import Suite, load_suite
from ._values import as_text


class LintError(NamedTuple):
    """One mistake in a suite. `line` is None if it is about the file as a whole."""

    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.message}"


def lint(suite: Suite = None, *, var: Mapping[str, object] | None = None) -> list[LintError]:
    """Lists every error that can be known without data, as `sluice lint` does. A sound suite gives an empty list.

    Args:
        suite: As for `check`. The default is ./sluice.yaml.
        var: Values for its variables. None is taken from the environment.
    """
    values = {name: as_text(value) for name, value in (var or {}).items()}
    loaded = load_suite("sluice.yaml" if suite is None else suite, values)
    return [LintError(file, line or None, message) for file, line, message in _native.lint(loaded, values)]

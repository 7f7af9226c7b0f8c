import json
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Literal

from . import _native
from ._frames import Files, Input, failed_rows_of_files

_FORMATS = ("text", "json", "junit", "markdown", "html")


class Entry(dict[str, Any]):
    """A part of the JSON result, whose keys are attributes too: `check["status"]` is `check.status`."""

    def __getattribute__(self, key: str) -> Any:
        # A source record's `values` is the row, not the method.
        return self[key] if key == "values" and key in self else super().__getattribute__(key)

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(key) from None


class Result:
    """What a run found. Its truth is `success`, it prints as the report, and a notebook shows it as a page."""

    def __init__(self, run: _native.Run, inputs: Mapping[str, Input]) -> None:
        self._run = run
        self._inputs = inputs

    @property
    def success(self) -> bool:
        """Whether the gate is open."""
        return self._run.success

    @cached_property
    def tables(self) -> list[Entry]:
        tables: list[Entry] = json.loads(self.render("json"), object_hook=Entry)["tables"]
        return tables

    @property
    def checks(self) -> list[Entry]:
        """Every table's checks, in the suite's order."""
        return [check for table in self.tables for check in table.checks]

    @property
    def anomalies(self) -> list[Entry]:
        return [anomaly for table in self.tables for anomaly in table.anomalies]

    def to_dict(self) -> dict[str, Any]:
        """What `sluice check --format json` prints."""
        result: dict[str, Any] = json.loads(self.render("json"))
        return result

    def render(self, format: Literal["text", "json", "junit", "markdown", "html"] = "text") -> str:
        return self._run.render(_FORMATS.index(format))

    def failed_rows(self, table: str | None = None) -> Any:
        """Every violating row, with `_failed_checks`, as a frame of the kind that came in. Masks apply.

        Rows of files come as a PyArrow table. If a dict of frames came in, name the `table`, or get a dict.
        """
        if all(isinstance(each, Files) for each in self._inputs.values()):
            return failed_rows_of_files(self._run)
        if "" in self._inputs:
            return self._inputs[""].failed_rows(self._run)
        if table is None:
            return {
                name: each.failed_rows(self._run) for name, each in self._inputs.items() if not isinstance(each, Files)
            }
        if table not in self._inputs:
            raise _native.Error(f"no table named {table!r} was given")
        return self._inputs[table].failed_rows(self._run)

    def raise_for_failure(self) -> None:
        """Raises GateFailed if the gate is closed."""
        if not self.success:
            raise GateFailed(self.render(), self)

    def __bool__(self) -> bool:
        return self.success

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        import html

        # In a frame, the page's styles cannot reach the notebook.
        height = min(330 + 62 * len(self.checks) + 170 * len(self.anomalies), 760)
        return f'<iframe title="Sluice report" sandbox="allow-scripts" style="width:100%;height:{height}px;border:0" srcdoc="{html.escape(self.render("html"))}"></iframe>'


class GateFailed(Exception):
    """The data failed. The exception's text is the report, and `result` is the Result."""

    __module__ = "sluice"

    def __init__(self, report: str, result: Result | None = None) -> None:
        super().__init__(report)
        self.result = result

    def __reduce__(self) -> tuple[type["GateFailed"], tuple[Any, ...]]:
        # A Result stays in its process, as when a task's exception is sent to a scheduler.
        return GateFailed, self.args

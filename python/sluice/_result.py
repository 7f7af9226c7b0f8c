import json
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from . import _native
from ._frames import UNNAMED, Files, Input, failed_rows_of_files
from ._guard import Guard

Format: TypeAlias = Literal["text", "json", "junit", "markdown", "html"]
FORMATS: tuple[Format, ...] = get_args(Format)


def require_format(format: str) -> None:
    if format not in FORMATS:
        raise ValueError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")


def in_frame(page: str, height: int) -> str:
    """For a notebook, which the page's styles then cannot reach."""
    import html

    style = f"width:100%;height:{height}px;border:0"
    escaped = html.escape(page)
    return f'<iframe title="Sluice report" sandbox="allow-scripts" style="{style}" srcdoc="{escaped}"></iframe>'


def raise_errors(run: _native.Run | _native.PastScan) -> None:
    """Raises Error if a table or a check could not run."""
    errors = run.errors()
    if errors:
        raise _native.Error("\n".join(errors))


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


class _Source(NamedTuple):
    """What only the process that made a Result has."""

    run: _native.Run
    inputs: Mapping[str, Input]
    guard: Guard

    def frames(self) -> dict[str, Input]:
        """By the name of their table, though one that came by itself was given none."""
        given = {name: each for name, each in self.inputs.items() if not isinstance(each, Files)}
        return {self.run.checked_as(each.data) or name: each for name, each in given.items()}

    def failed_rows(self, table: str | None, failing_tables: Callable[[], list[str]]) -> Any:
        frames = self.frames()
        if table is not None and table in frames:
            return frames[table].failed_rows(self.run)
        if table is not None or not frames:
            return failed_rows_of_files(self.run, table)
        if UNNAMED in self.inputs:
            return self.inputs[UNNAMED].failed_rows(self.run)
        of_frames = {
            name: each.failed_rows(self.run) for name, each in frames.items() if self.run.checked_as(each.data)
        }
        of_files = {name: failed_rows_of_files(self.run, name) for name in failing_tables() if name not in frames}
        return of_frames | of_files


class Result:
    """What a run found. Its truth is `success`, it prints as the report, and a notebook shows it as a page.

    It can be pickled. The copy has every report, but none of the data.
    """

    __module__ = "sluice"

    def __init__(self, run: _native.Run, inputs: Mapping[str, Input], guard: Guard) -> None:
        self._source: _Source | None = _Source(run, inputs, guard)
        self._success = run.success
        # By format, for a result that has no source.
        self._reports: dict[str, str] = {}

    @classmethod
    def _of_past(cls, scan: _native.PastScan) -> "Result":
        result = cls.__new__(cls)
        result._source = None
        result._success = scan.success
        result._reports = {name: scan.render(_native.Format[name]) for name in FORMATS}
        return result

    def __getstate__(self) -> dict[str, object]:
        reports = {name: self.render(name) for name in FORMATS}
        return {"_source": None, "_success": self._success, "_reports": reports, "scans": self.scans}

    def __copy__(self) -> "Result":
        copy = Result.__new__(Result)
        vars(copy).update(vars(self))
        return copy

    @property
    def success(self) -> bool:
        """Whether the gate is open."""
        return self._success

    @cached_property
    def scan(self) -> Entry:
        """Its `id` and when it started. From `show`, also who ran it, where, and with which variables."""
        scans = self._parsed_scans()
        if len(scans) != 1:
            raise AttributeError(f"this run of batches made {len(scans)} scans, which are in `scans`")
        scan: Entry = scans[0]["scan"]
        return scan

    @cached_property
    def scans(self) -> list["Result"]:
        """For a run of tables with `batch`, the result of each scan. There are none if nothing was new."""
        return [] if self._source is None else [Result._of_past(scan) for scan in self._source.run.scans()]

    @cached_property
    def tables(self) -> list[Entry]:
        """Those of every scan."""
        return [table for scan in self._parsed_scans() for table in scan["tables"]]

    def _parsed_scans(self) -> list[Entry]:
        whole = json.loads(self.render("json"), object_hook=Entry)
        scans: list[Entry] = whole.get("scans", [whole])
        return scans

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

    def render(self, format: Format = "text") -> str:
        require_format(format)
        if self._source is None:
            return self._reports[format]
        return self._source.run.render(_native.Format[format])

    def failed_rows(self, table: str | None = None) -> Any:
        """Every violating row, with `_failed_checks`, as a frame of the kind that came in. Masks apply.

        Rows of files come as a PyArrow table. Name a `table` to get only its rows. If a dict with frames came in and
        none is named, this gives a dict: each checked frame's rows, and those of each file that has any.
        """
        source = self._source
        if source is None:
            raise _native.Error(
                "a pickled or deep-copied Result holds no data, nor does one from the history or from `scans`: call "
                "failed_rows() on the original, read the `source_records` of its anomalies, or give `check` a file "
                "in `failed_rows`"
            )
        return source.guard.call("take the failed rows", lambda: source.failed_rows(table, self._failing_tables))

    def _failing_tables(self) -> list[str]:
        return [each.name for each in self.tables if any(check.get("failed_rows") for check in each.checks)]

    def raise_for_failure(self) -> None:
        """Raises GateFailed if the gate is closed."""
        if not self.success:
            raise GateFailed(self.render(), self)

    def __bool__(self) -> bool:
        return self.success

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        return in_frame(self.render("html"), min(330 + 62 * len(self.checks) + 170 * len(self.anomalies), 760))


class GateFailed(Exception):
    """The data failed. The exception's text is the report, and `result` is the Result.

    From `split` under `gate: table`, `good` and `bad` have the halves of the frames whose own gates are open.
    """

    __module__ = "sluice"

    def __init__(self, report: str, result: Result | None = None) -> None:
        super().__init__(report)
        self.result = result
        self.good: dict[str, Any] = {}
        self.bad: dict[str, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """As with its result, a copy has none of the data."""
        return type(self), self.args, {**vars(self), "good": {}, "bad": {}}

import os
import warnings
from collections.abc import Mapping
from typing import Any, Unpack

from . import _native
from ._frames import UNNAMED, Files, Input
from ._guard import Guard
from ._keywords import Keywords, Path
from ._open import is_location, open_input
from ._options import prepare, reports_in
from ._result import GateFailed, Result, raise_errors
from ._suites import Suite, suite_path


def _by_name(data: Any) -> Mapping[str, Any]:
    if data is None:
        return {}
    return data if isinstance(data, Mapping) else {UNNAMED: data}


def _report_failure(data: Any, suite: Suite, keywords: Keywords, error: BaseException) -> None:
    """For a run that never reaches the library, so that no report of an earlier run is taken for its own."""
    options = _native.Options()
    options.report = reports_in(keywords)
    unread = _native.Suite.from_yaml("")
    unread.path = suite_path(suite) or ""
    files = [Files(UNNAMED, each).data for each in _by_name(data).values() if is_location(each)]
    why = str(error) if isinstance(error, _native.Error) else f"{type(error).__name__} was raised"
    _native.report_failure(unread, files, options, why)


def _open_inputs(data: Any, suite: _native.Suite, options: _native.Options, guard: Guard) -> dict[str, Input]:
    engines: dict[int, _native.Engine] = {}
    try:
        return {name: open_input(name, each, engines, guard) for name, each in _by_name(data).items()}
    except _native.Error:
        why = "a data frame could not be opened; only the caller was told why, since that may quote a cell"
        for warning in _native.record_failure(suite, options, why):
            warnings.warn(warning, RuntimeWarning, stacklevel=4)
        raise


def _run(data: Any, suite: Suite, keywords: Keywords, splits: bool) -> tuple[_native.Run, dict[str, Input], Guard]:
    try:
        loaded, options = prepare(suite, keywords)
        guard = Guard(lambda: _native.may_have_mask(loaded, options))
        inputs = _open_inputs(data, loaded, options, guard)
        if splits and all(isinstance(each, Files) for each in inputs.values()):
            raise _native.Error(
                "`split` takes data frames; for files, give `check` the options `publish` and `quarantine`"
            )
    except BaseException as error:
        _report_failure(data, suite, keywords, error)
        raise
    run = _native.run(loaded, [each.data for each in inputs.values()], options, failing_rows=True, split=splits)
    for warning in run.warnings():
        warnings.warn(warning, RuntimeWarning, stacklevel=3)
    raise_errors(run)
    return run, inputs, guard


def check(data: Any = None, suite: Suite = None, **options: Unpack[Keywords]) -> Result:
    """Runs the gate. The data is never changed.

    Args:
        data: A pandas, Polars, PyArrow, DuckDB or Spark frame, anything with `__arrow_c_stream__`, a path or URL, or
            a dict of these by table name. With none, each table is read from its `source` in the suite.
        suite: The path of a suite, a list of checks, or a whole suite as a dict or as YAML text.
        options: Those of `sluice check`, such as `mask=["email"]` or `report="out.html"`.

    Raises:
        Error: Something could not run. Data that fails a check is not an error: see `Result.success`.
    """
    return Result(*_run(data, suite, options, splits=False))


def readmit(fixed: Path, suite: Suite = None, **options: Unpack[Keywords]) -> Result:
    """Checks corrected rows of a quarantine with what is published, and if all pass, publishes them.

    Args:
        fixed: A corrected copy of some of the held rows, with their `_file` and `_row`.
        options: `table` says whose they are, if the suite has several. `batch` is found from the rows unless it is given.

    Raises:
        Error: Something could not run, or a row is not held. Rows that fail a check are not an error.
    """
    loaded, prepared = prepare(suite, options)
    scan = _native.readmit(loaded, os.fsdecode(fixed), prepared)
    for warning in scan.warnings():
        warnings.warn(warning, RuntimeWarning, stacklevel=2)
    raise_errors(scan)
    return Result._of_past(scan)


def split(data: Any, suite: Suite = None, **options: Unpack[Keywords]) -> tuple[Any, Any]:
    """Quarantines in memory: returns the good rows, and those that `on_fail: quarantine` checks set aside.

    Both are frames of the kind that came in, or dicts of those that were checked. The bad rows gain
    `_failed_checks`.

    Raises:
        GateFailed: The gate is closed. Under `gate: table`, its `good` and `bad` have the tables whose gates are open.
        Error: Something could not run.
    """
    run, inputs, guard = _run(data, suite, options, splits=True)
    result = Result(run, inputs, guard)
    open_tables = {table.name for table in result.tables if table.get("success", result.success)}
    frames = {
        name: each
        for name, each in inputs.items()
        if not isinstance(each, Files) and run.checked_as(each.data) in open_tables
    }
    halves = guard.call("split the frame", lambda: {name: each.split(run) for name, each in frames.items()})
    if not result.success:
        failure = GateFailed(result.render(), result)
        for name, (good, bad) in halves.items():
            table = run.checked_as(frames[name].data) or name
            failure.good[table], failure.bad[table] = good, bad
        raise failure
    if UNNAMED in halves:
        return halves[UNNAMED]
    return {name: good for name, (good, _) in halves.items()}, {name: bad for name, (_, bad) in halves.items()}

import warnings
from collections.abc import Mapping
from typing import Any, Unpack

from . import _native
from ._frames import Files, Input, open_input
from ._options import Keywords, Suite, prepare
from ._result import Result


def _open(data: Any) -> dict[str, Input]:
    named = {} if data is None else data if isinstance(data, Mapping) else {"": data}
    engines: dict[int, _native.Engine] = {}
    return {name: open_input(name, each, engines) for name, each in named.items()}


def _run(inputs: dict[str, Input], suite: Suite, keywords: Keywords, splits: bool) -> _native.Run:
    loaded, options = prepare(suite, keywords)
    run = _native.run(loaded, [each.data for each in inputs.values()], options, True, splits)
    for warning in run.warnings():
        warnings.warn(warning, RuntimeWarning, stacklevel=3)
    if errors := run.errors():
        raise _native.Error("\n".join(errors))
    return run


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
    inputs = _open(data)
    return Result(_run(inputs, suite, options, False), inputs)


def split(data: Any, suite: Suite = None, **options: Unpack[Keywords]) -> tuple[Any, Any]:
    """Quarantines in memory: returns the good rows, and those that `on_fail: quarantine` checks set aside.

    Both are frames of the kind that came in, or dicts of them. The bad rows gain `_failed_checks`.

    Raises:
        GateFailed: The gate is closed.
        Error: Something could not run.
    """
    inputs = _open(data)
    frames = {name: each for name, each in inputs.items() if not isinstance(each, Files)}
    if not frames:
        raise _native.Error("`split` takes data frames; for files, give `check` the options `publish` and `quarantine`")
    run = _run(inputs, suite, options, True)
    Result(run, inputs).raise_for_failure()
    halves = {name: each.split(run) for name, each in frames.items()}
    if "" in halves:
        return halves[""]
    return {name: good for name, (good, _) in halves.items()}, {name: bad for name, (_, bad) in halves.items()}

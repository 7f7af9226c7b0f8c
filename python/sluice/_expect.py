"""The two commonest questions, with the answers that pandas gives."""

from collections.abc import Hashable
from typing import Any, TypedDict

from . import _native
from ._frames import UNNAMED, quoted
from ._guard import UNMASKED
from ._open import is_pandas_frame, open_input
from ._result import raise_errors
from ._suites import suite_of_checks


class NotNull(TypedDict):
    success: bool
    failed_rows: int


class Unique(TypedDict):
    success: bool
    duplicate_count: int


def _pandas_column(frame: Any, column: Hashable, rule: str) -> _native.Data | None:
    """One column by its label, whatever type that is. None if the library should say what is wrong with the name."""
    from ._pandas_columns import identities, pa, presence

    if column not in frame.columns:
        return None
    series = frame[column]
    is_one_column = series.ndim == 1
    if not is_one_column:
        return None
    array = identities(series) if rule == "unique" else presence(series)
    return _native.Data.from_stream(UNNAMED, pa.Table.from_arrays([array], names=[str(column)]).__arrow_c_stream__())


def _failed_rows(data: _native.Data, check: dict[str, str]) -> int:
    options = _native.Options()
    options.max_record_anomalies = 0
    options.max_source_records = 0
    run = _native.run(suite_of_checks([check]), [data], options, failing_rows=False, split=False)
    raise_errors(run)
    return run.first_count()


def _count(data: Any, column: Hashable, rule: str, check: dict[str, str]) -> int:
    one_column = _pandas_column(data, column, rule) if is_pandas_frame(data) else None
    if one_column is not None:
        return _failed_rows(one_column, check)
    # The input lives until the run is over, since a Spark view goes with it.
    opened = open_input(UNNAMED, data, {}, UNMASKED)
    if opened.is_spent:
        raise _native.Error("the stream gave no rows; a stream can be read only once, so make a table of it first")
    return _failed_rows(opened.data, check)


def expect_column_not_null(data: Any, column: Hashable) -> NotNull:
    """How many rows have no value in a column: `int(df[column].isna().sum())`. The empty string is a value."""
    # Unlike `not_null`, this does not count empty strings too, and so need not look at any text.
    check = {"satisfies": f"{quoted(column)} IS NOT NULL", "name": f"not_null({column})"}
    failed = _count(data, column, "not_null", check)
    return {"success": failed == 0, "failed_rows": failed}


def expect_column_unique(data: Any, column: Hashable) -> Unique:
    """How many rows repeat an earlier row's value: `int(df[column].duplicated().sum())`. Missing equals missing."""
    copies = _count(data, column, "unique", {"unique": str(column)})
    return {"success": copies == 0, "duplicate_count": copies}

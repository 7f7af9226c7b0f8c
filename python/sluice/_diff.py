import json
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any, Unpack

from . import _native
from ._guard import Guard
from ._keywords import DiffKeywords
from ._open import open_input
from ._options import as_names, given_options, options_in
from ._result import FORMATS, Entry, Format, in_frame, require_format
from ._values import as_text


class Diff:
    """How two tables differ. Its truth is `equal`, it prints as the report, and a notebook shows it as a page."""

    __module__ = "sluice"

    def __init__(self, reports: Mapping[Format, str]) -> None:
        self._reports = reports
        found = self.to_dict()
        self.equal: bool = found["equal"]
        self.added: int = found["added"]
        self.removed: int = found["removed"]
        self.changed: int = found["changed"]
        self.unchanged: int = found["unchanged"]
        self.repeated_keys: int = found["repeated_keys"]
        self.changed_columns: dict[str, int] = found["changed_columns"]
        self.added_columns: list[str] = found["added_columns"]
        self.removed_columns: list[str] = found["removed_columns"]
        self.notes: list[str] = found["notes"]
        self.source_records: list[Entry] = json.loads(reports["json"], object_hook=Entry)["source_records"]

    def to_dict(self) -> dict[str, Any]:
        """What `sluice diff --format json` prints."""
        found: dict[str, Any] = json.loads(self.render("json"))
        return found

    def render(self, format: Format = "text") -> str:
        require_format(format)
        return self._reports[format]

    def __bool__(self) -> bool:
        return self.equal

    def __repr__(self) -> str:
        return self.render().rstrip()

    def _repr_html_(self) -> str:
        return in_frame(self.render("html"), 400 if self.equal else 760)


def diff(
    old: Any,
    new: Any,
    key: str | Sequence[str],
    *,
    ignore: str | Sequence[str] = (),
    tolerance: float | Decimal | str | None = None,
    old_table: str | None = None,
    new_table: str | None = None,
    **options: Unpack[DiffKeywords],
) -> Diff:
    """Pairs the rows of two tables by a key, and compares them. It keeps no history.

    Args:
        old: A frame of any kind that `check` takes, a path or a URL.
        new: The same. It need not be of the same kind.
        key: The column or columns that tell rows apart.
        ignore: Columns to leave out, of either table.
        tolerance: How far apart two numbers may lie.
        old_table: The table, if `old` is a database.
        new_table: The same for `new`.
        options: Those of `sluice diff`, such as `mask=["email"]`. They apply to both tables.

    Raises:
        Error: The tables cannot be compared. A difference is not an error: see `Diff.equal`.
    """
    given = given_options(options, DiffKeywords.__annotations__)
    terms = _native.DiffTerms()
    terms.key = as_names(key)
    terms.ignore = as_names(ignore)
    terms.tolerance = "" if tolerance is None else as_text(tolerance)
    terms.old_table = old_table or ""
    terms.new_table = new_table or ""
    guard = Guard(lambda: bool(given.get("mask")))
    engines: dict[int, _native.Engine] = {}
    before, after = open_input("old", old, engines, guard), open_input("new", new, engines, guard)
    found = _native.diff(before.data, after.data, terms, options_in(given))
    return Diff({name: found.render(_native.Format[name]) for name in FORMATS})

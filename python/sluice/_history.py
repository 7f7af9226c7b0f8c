"""Past scans, their anomalies, and waivers. Each call raises Error if it cannot be done, and then changes nothing."""

import json
import warnings
from collections.abc import Collection, Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Unpack

from . import _native
from ._history_options import HistoryKeywords, history_of, whole_number
from ._options import as_list, as_names, as_switch
from ._result import Entry, Result
from ._values import as_text


class AnomalyPage(list[Entry]):
    """Some of the anomalies that match. `total` counts those of every page."""

    __module__ = "sluice"

    total: int


def _parsed(text: str) -> Entry:
    parsed: Entry = json.loads(text, object_hook=Entry)
    return parsed


def _items(text: str) -> list[Entry]:
    items: list[Entry] = _parsed(text)["items"]
    return items


def _text_if_given(value: object) -> str | None:
    return None if value is None else as_text(value)


def show(scan: int | None = None, **where: Unpack[HistoryKeywords]) -> Result:
    """The result of a past scan, or of the last. It has every report, but none of the data."""
    number = None if scan is None else whole_number("scan", scan)
    return Result._of_past(history_of(where).show(number))


def history(last: int = 15, **where: Unpack[HistoryKeywords]) -> Entry:
    """The last few `scans`, oldest first, and the trend of each of the `checks`."""
    return _parsed(history_of(where).scans(whole_number("last", last)))


def accept(scan: int, **where: Unpack[HistoryKeywords]) -> list[str]:
    """Makes a scan the start of its tables' baselines, and returns their names."""
    return history_of(where).accept(whole_number("scan", scan))


def batches(**where: Unpack[HistoryKeywords]) -> list[Entry]:
    """The batches that have been scanned or skipped, table by table and in their order."""
    return _items(history_of(where).batches())


def skip(batch: str | date, *, reason: str, **where: Unpack[HistoryKeywords]) -> list[Entry]:
    """Retires a batch of `table` that cannot be mended, or those of `"FIRST..LAST"` that failed, and returns them."""
    return _items(history_of(where).skip(as_text(batch), as_text(reason)))


def anomalies(
    status: str | Sequence[str] | None = None,
    *,
    type: str | None = None,
    check: str | None = None,
    owner: str | None = None,
    assignee: str | None = None,
    search: str | None = None,
    limit: int = 100,
    offset: int = 0,
    **where: Unpack[HistoryKeywords],
) -> AnomalyPage:
    """The anomalies of past scans, with those that were found last first.

    Args:
        status: `active`, `acknowledged`, `resolved`, `invalid` or `discarded`, or several. `open` stands for the first
            two, and `archived` for the rest. The default is all.
        type: `record` or `shape`.
        check: The name of a check that they fail.
        owner: The owner of a check that they fail, or of its table if the check has none.
        assignee: The empty string for nobody.
        search: Words that each stand in their table, checks, messages or assignee.
        limit: How many to give, up to 10,000.
        offset: How many to pass over first.
    """
    statuses = [] if status is None else as_names(status)
    text, warning = history_of(where).anomalies(
        statuses,
        whole_number("limit", limit),
        whole_number("offset", offset),
        _text_if_given(type),
        _text_if_given(check) or "",
        _text_if_given(assignee),
        _text_if_given(search) or "",
        _text_if_given(owner) or "",
    )
    if warning:
        warnings.warn(warning, RuntimeWarning, stacklevel=2)
    found = _parsed(text)
    page = AnomalyPage(found["items"])
    page.total = found["total"]
    return page


def anomaly(id: int, **where: Unpack[HistoryKeywords]) -> Entry:
    """One anomaly, with its `timeline` and such `source_records` as the suite keeps."""
    return _parsed(history_of(where).anomaly(whole_number("id", id)))


def triage(
    ids: int | Entry | Collection[int | Entry],
    *,
    status: str | None = None,
    assignee: str | None = None,
    comment: str | None = None,
    undo: bool = False,
    **where: Unpack[HistoryKeywords],
) -> list[Entry]:
    """Changes anomalies, and returns them as they then are. It never changes a verdict.

    Args:
        ids: Their numbers, or what `anomalies` gave.
        assignee: The empty string for nobody.
        undo: Takes back the last change to each instead.
    """
    each_of_them = [ids] if isinstance(ids, Entry) else as_list(ids)
    numbers = [whole_number("ids", each["id"] if isinstance(each, Entry) else each) for each in each_of_them]
    past = history_of(where)
    if not as_switch("undo", undo):
        return _items(
            past.triage(numbers, _text_if_given(status), _text_if_given(assignee), _text_if_given(comment) or "")
        )
    if any(each is not None for each in (status, assignee, comment)):
        raise _native.Error("`undo` does not go with `status`, `assignee` or `comment`")
    return _items(past.undo(numbers))


def waive(
    check: str,
    *,
    until: str | timedelta | date,
    reason: str,
    up_to: int | float | Decimal | str | date | None = None,
    batch: str | date | None = None,
    **where: Unpack[HistoryKeywords],
) -> Entry:
    """Lets a check that failed in its table's last scan fail that far again, and returns the waiver.

    Args:
        check: Its name, as reports show it.
        until: A span from now, such as `"2d"`, or a time. One with no zone is in UTC.
        up_to: The worst failure to cover: a count of rows, or the check's own figure. The default is the last scan's.
        batch: The only batch to cover, whose last scan then counts.
    """
    texts = [_text_if_given(each) or "" for each in (check, until, reason, up_to, batch)]
    return _items(history_of(where).waive(*texts))[0]


def waivers(all: bool = False, **where: Unpack[HistoryKeywords]) -> list[Entry]:
    """The waivers in force, oldest first. With `all`, also those that have ended."""
    return _items(history_of(where).waivers(as_switch("all", all)))


def revoke(check: str | int, **where: Unpack[HistoryKeywords]) -> Entry:
    """Ends the waiver of the check of this name, or the waiver of this number, and returns it."""
    return _items(history_of(where).revoke(as_text(check)))[0]

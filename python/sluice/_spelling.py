"""Python objects for which Arrow has no type are checked as their text."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time


def valid_text(text: str) -> str:
    return str.encode(text, errors="backslashreplace").decode()


class Spellings:
    """Gives the same text to objects that are equal, and different texts to those that are not."""

    def __init__(self, strings: Iterable[str]) -> None:
        """`strings` are the column's own."""
        self._known: dict[object, str] = {}
        self._firsts: dict[object, object] = {}
        self._uses = dict.fromkeys(strings, 1)

    def of(self, value: object) -> str:
        if isinstance(value, datetime) and value.tzinfo:
            return str(value.astimezone(UTC))
        if isinstance(value, date) or (isinstance(value, time) and not value.tzinfo):
            return str(value)
        try:
            if value not in self._known:
                self._known[value] = self._new_text(value)
        except TypeError:
            # A list or a dict, whose text says what it holds.
            return valid_text(str(value))
        return self._known[value]

    def first_equal(self, value: object) -> object:
        """The first value met that is equal to this one, so that `(1,)` and `(1.0,)` are spelled alike."""
        try:
            return self._firsts.setdefault(value, value)
        except TypeError:
            return value

    def _new_text(self, value: object) -> str:
        text = valid_text(str(value))
        uses = self._uses.get(text, 0) + 1
        self._uses[text] = uses
        return text if uses == 1 else f"{text} ({uses})"

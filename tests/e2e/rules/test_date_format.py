"""A `date_format` gives the right instant, or leaves the text unreadable."""

import json
import random
from datetime import UTC, datetime, timedelta

from support.command import check, write

# A pattern, a text, and what it means in UTC; or None if it must not be read.
READINGS = [
    ("%d/%m/%Y %I:%M:%S.%f %p", "31/01/2026 01:02:03.25 PM", "2026-01-31T13:02:03.25"),
    ("%d/%m/%Y %I:%M:%S.%f %p", "31/01/2026 12:02:03.123456789 am", "2026-01-31T00:02:03.123456789"),
    ("%d/%m/%Y %I:%M:%S.%f %p", "31/01/2026 01:02:03. PM", None),
    ("%p %I:%M %d/%m/%Y", "PM 12:30 1/2/2026", "2026-02-01T12:30"),
    ("%D %r", "01/31/26 11:00:00 PM", "2026-01-31T23:00"),
    ("%d/%m/%Y %I:%M", "31/01/2026 01:02", None),
    ("%d/%m/%Y %I:%M %p", "31/01/2026 13:02 PM", None),
    ("%d/%m/%Y %H:%M %p", "31/01/2026 01:02 PM", "2026-01-31T13:02"),
    ("%d/%m/%Y %H:%M %p", "31/01/2026 13:02 PM", "2026-01-31T13:02"),
    ("%d/%m/%Y %H:%M %p", "31/01/2026 13:02 AM", None),
    ("%I:%M %p", "9:30 PM", "1900-01-01T21:30"),
    ("%d/%m/%Y", "31/01/30", None),
    ("%d/%m/%Y", "31/01/202", None),
    ("%d/%m/%Y", "01/01/0001", "0001-01-01"),
    ("%d/%m/%Y", "31/12/9999", "9999-12-31"),
    ("%d/%m/%y", "31/01/68", "2068-01-31"),
    ("%d/%m/%y", "31/01/69", "1969-01-31"),
    ("%d/%m/%y", "31/01/2026", None),
    ("%Y%m%d", "20260131", "2026-01-31"),
    ("%Y%m%d", "260131", None),
    ("%Y%m%d%H%M%S%f", "20260131010203456", "2026-01-31T01:02:03.456"),
    *(
        ("%d/%m/%Y", text, None)
        for text in ("29/02/2026", "00/01/2026", "01/00/2026", "1/13/2026", "1/1/2026 x", "1/1/")
    ),
    *(("%d/%m/%Y %T", f"1/1/2026 {time}", None) for time in ("24:00:00", "1:60:00", "1:00:61", "1:00:00.5", "1:00")),
    ("%d.%m.%Y %H.%M.%S,%f", "1.2.2026 3.04.05,6", "2026-02-01T03:04:05.6"),
    ("%-d %B %Y", "1 december 2026", "2026-12-01"),
    ("%e-%b-%Y %k:%M", "1-DEC-2026  9:30", "2026-12-01T09:30"),
    ("%b %Y", "Dec 2026", "2026-12-01"),
    ("%Y %%", "2026 %", "2026-01-01"),
    ("%Y %Q", "2026 %Q", None),
    ("%c", "Tue Dec  1 09:30:00 2026", "2026-12-01T09:30"),
    ("%c", "Mon Dec  1 09:30:00 2026", None),
    ("%A %d/%m/%Y", "Monday 01/12/2026", None),
    ("%Y-%j", "2024-366", "2024-12-31"),
    ("%Y-%j", "2026-366", None),
    ("%Y-%j", "2026-000", None),
    ("%G-W%V-%u", "2026-W01-1", "2025-12-29"),
    ("%Y %W", "2026 20", None),
    *(("%d/%m/%Y %R %z", f"1/1/2026 12:00 {offset}", "2026-01-01T10:00") for offset in ("+02", "+0200", "+02:00")),
    ("%d/%m/%Y %R%z", "1/1/2026 12:00Z", "2026-01-01T12:00"),
    ("%d/%m/%Y %R %z", "1/1/2026 12:00 -03:30", "2026-01-01T15:30"),
    ("%d/%m/%Y %R %z", "1/1/2026 12:00 +0299", None),
    ("%a %b %d %T %z %Y", "Thu Jan 01 12:00:00 +0200 2026", "2026-01-01T10:00"),
    ("%d/%m/%Y %R %Z", "1/1/2026 12:00 PST", None),
    ("%d/%m/%Y %R %Z", "1/1/2026 12:00 GMT+2", None),
    ("%d/%m/%Y %R %Z", "1/1/2026 12:00 Mars/Olympus", None),
    ("%d/%m/%Y %R %Z", "1/1/2026 12:00 Asia/Tokyo", "2026-01-01T03:00"),
    ("%d/%m/%Y %R %z (%Z)", "1/1/2026 12:00 -0800 (PST)", "2026-01-01T20:00"),
    ("%s", "1772449200", "2026-03-02T11:00"),
    ("%s", "-86400", "1969-12-31"),
    ("%s", "253402300799", "9999-12-31T23:59:59"),
    ("%s", "1772449200000", None),
    ("%s", "946684800000", None),
    ("%s.%f", "1772449200.5", "2026-03-02T11:00:00.5"),
]
IN_LOS_ANGELES = [
    ("%d/%m/%Y %R %Z", "1/1/2026 12:00 PST", "2026-01-01T20:00"),
    ("%d/%m/%Y %R %Z", "1/11/2026 01:30 PDT", "2026-11-01T08:30"),
    ("%d/%m/%Y %R %Z", "1/11/2026 01:30 PST", "2026-11-01T09:30"),
    ("%d/%m/%Y %R %Z", "1/1/2026 12:00 UTC", "2026-01-01T12:00"),
    ("%d/%m/%Y %R %Z", "1/1/2026 12:00 EST", None),
    ("%d/%m/%Y %R", "1/7/2026 12:00", "2026-07-01T19:00"),
    ("%s", "1772449200", "2026-03-02T11:00"),
]


def misread(readings, zone):
    """Each is a table of its own, since a table has one pattern."""
    tables = {}
    for n, (pattern, text, meant) in enumerate(readings):
        instant = meant and (meant if "T" in meant else f"{meant}T00:00")
        tables[f"t{n}"] = {
            "source": write(f"t{n}.jsonl", json.dumps({"t": text})),
            "date_format": pattern,
            "timezone": zone,
            "checks": [
                {"satisfies": f"t = TIMESTAMP '{instant}Z'"} if meant else {"type": {"field": "t", "is": "timestamp"}}
            ],
        }
    run = check(None, {"tables": tables}, "--no-history", env={"TZ": "Asia/Tokyo", "LC_ALL": "de_DE.UTF-8"})
    found = [table["checks"][0]["status"] for table in run.json["tables"]]
    return [each for each, status in zip(readings, found, strict=True) if status != ("passed" if each[2] else "failed")]


def test_patterns():
    assert misread(READINGS, "UTC") == []


def test_a_zone_abbreviation_is_read_only_if_it_is_the_tables():
    assert misread(IN_LOS_ANGELES, "America/Los_Angeles") == []


def test_what_python_writes_is_read_back():
    draw = random.Random(1)
    dates = ["%d/%m/%Y", "%m-%d-%y", "%A, %d %B %Y", "%Y%m%d", "%Y.%j", "%a %b %e %Y", "%G W%V %u", "%Y %U %w"]
    times = ["%H:%M:%S.%f", "%I:%M:%S.%f %p", "%p %l.%M.%S,%f %z", "%H%M%S%f %Z"]
    readings = []
    for _ in range(150):
        moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=draw.randrange(3 * 10**15))
        pattern = " ".join(draw.sample([draw.choice(dates), draw.choice(times)], 2))
        readings.append((pattern, moment.strftime(pattern), moment.strftime("%Y-%m-%dT%H:%M:%S.%f")))
    assert misread(readings, "UTC") == []

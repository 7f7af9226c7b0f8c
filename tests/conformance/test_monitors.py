"""A monitor on New York's taxi rides, whose events were labelled by the authors of numenta/NAB."""

from datetime import date, timedelta

from support.command import check
from support.importing import corpus

RIDES = corpus("nab") / "nyc_taxi.csv"
# The first and last days of the marathon, Thanksgiving, Christmas, New Year and a snow storm.
EVENTS = [
    (date(2014, 10, 30), date(2014, 11, 3)),
    (date(2014, 11, 25), date(2014, 11, 29)),
    (date(2014, 12, 23), date(2014, 12, 27)),
    (date(2014, 12, 29), date(2015, 1, 3)),
    (date(2015, 1, 24), date(2015, 1, 29)),
]
AFTER_FOUR_WEEKS = date(2014, 7, 29)


def test_every_event_is_caught_with_at_most_one_other_alarm():
    suite = {
        "source": str(RIDES),
        "batch": {"column": "timestamp", "every": "day"},
        "checks": [{"monitor": {"of": "sum", "field": "value"}}],
    }
    run = check(None, suite)
    assert run.status == 0, run
    statuses = {
        date.fromisoformat(scan["scan"]["batch"]): scan["tables"][0]["checks"][0]["status"]
        for scan in run.json["scans"]
    }
    judged = {day: status for day, status in statuses.items() if day >= AFTER_FOUR_WEEKS}
    assert (len(judged), set(judged.values())) == (187, {"passed", "warned"})

    alarms = [day for day, status in judged.items() if status == "warned"]
    missed = [first for first, last in EVENTS if not any(first <= day <= last for day in alarms)]
    others = [day for day in alarms if not any(first <= day <= last + timedelta(1) for first, last in EVENTS)]
    assert missed == []
    assert len(others) <= 1, others

"""A night on call, from the first alert to the failure's return."""

import json
from pathlib import Path

from support.histories import TOTAL, in_days, orders, write_suite
from support.receivers import start_hook


def test_a_night_on_call(history):
    def news():
        """What each message since the last look has said."""
        told = [(each["gate"], [change["kind"] for change in each["changes"]]) for each in hook.accepted]
        assert "shelf-" not in json.dumps(hook.accepted)
        hook.requests.clear()
        return told

    def life():
        [anomaly] = history.anomalies()
        return anomaly["status"], anomaly["assignee"], anomaly["occurrences"]

    with start_hook() as hook:
        write_suite(
            "not_null: {field: total, coverage: 99%}",
            top=f"keep_records: 30d\nnotify: [webhook: '{hook.url}']",
            table="masked: [email]\npublish: out.csv",
        )
        gap = orders({3, 4})

        # The gate closes, and someone is told.
        assert history.scan(gap).status == 1
        assert (news(), Path("out.csv").exists()) == ([("closed", ["opened"])], False)

        # They see the rows, and that it is new, and take it on.
        report = history.text("show")
        assert ("GATE CLOSED" in report, "shelf-3" in report, "buyer3" in report) == (True, True, False)
        [anomaly] = history.anomalies("--status", "active", "--table", "orders")
        assert (anomaly["first_scan"], anomaly["failed_checks"][0]["check"]) == (1, TOTAL)
        history.text("triage", anomaly["id"], "--status", "acknowledged", "--assignee", "ana", "--comment", "on it")

        # It recurs. That is no news, and triage has opened no gate.
        run = history.scan(gap)
        assert (run.status, run.checks[0]["triage"]["assignee"]) == (1, "ana")
        assert (news(), life()) == ([], ("acknowledged", "ana", 2))

        # A waiver lets it through.
        history.waive()
        run = history.scan(gap)
        assert (run.status, run.checks[0]["status"], Path("out.csv").read_text()) == (0, "waived", gap)
        assert news() == []

        # But nothing worse, not for ever, and not once it is revoked. Each time, the gate's closing is news.
        for data, arguments in ((orders({3, 4, 5}), []), (gap, ["--now", in_days(3)])):
            assert history.scan(data, *arguments).status == 1
            assert history.scan(gap).status == 0
            assert news() == [("closed", ["returned"])]
        history.text("waive", TOTAL, "--revoke")
        assert history.scan(gap).status == 1
        assert (news(), life()) == ([("closed", ["returned"])], ("acknowledged", "ana", 8))

        # It is mended, and then it breaks again.
        assert history.scan(orders()).status == 0
        assert (news(), life()) == ([("open", ["recovered"])], ("resolved", "ana", 8))
        assert history.scan(gap).status == 1
        assert (news(), life()) == ([("closed", ["returned"])], ("active", "ana", 9))

        # It grows tenfold.
        assert history.scan(orders(range(21))).status == 1
        assert news() == [("closed", ["grew"])]

    timeline = history.json("anomalies", anomaly["id"])["timeline"]
    assert [event["kind"] for event in timeline] == [
        "opened",
        "triaged",
        *["returned"] * 3,
        "recovered",
        "returned",
        "grew",
    ]
    assert [each for each in (hook.token.encode(), b"buyer3") if each in history.contents()] == []

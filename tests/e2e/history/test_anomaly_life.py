"""An anomaly is opened, recurs, is triaged, recovers and returns."""

from support.command import write
from support.histories import TOTAL, orders, write_suite

SHAPE = "not_null: {field: total, coverage: 99%}"


def life_of(anomaly):
    return anomaly["status"], anomaly["first_scan"], anomaly["last_scan"], anomaly["occurrences"]


def kinds(history, anomaly):
    return [event["kind"] for event in history.json("anomalies", anomaly)["timeline"]]


def test_a_shape_anomaly_is_known_by_its_check(history):
    write_suite(SHAPE)
    history.scan(orders({1}))
    run = history.scan(orders({5, 6}))
    assert history.json("anomalies") == {
        "items": [
            {
                "id": 1,
                "type": "shape",
                "suite": "sluice.yaml",
                "env": None,
                "table": "orders",
                "status": "active",
                "assignee": None,
                "description": run.table["anomalies"][0]["description"],
                "failed_checks": run.table["anomalies"][0]["failed_checks"],
                "first_scan": 1,
                "last_scan": 2,
                "occurrences": 2,
            }
        ],
        "total": 1,
    }


def test_a_record_anomaly_is_known_by_its_row_wherever_that_stands(history):
    write_suite()
    history.scan(orders({3}))
    header, *lines = orders({3, 7}).splitlines(keepends=True)
    history.scan(header + "".join(reversed(lines)))
    assert [(each["type"], *life_of(each)) for each in history.anomalies()] == [
        ("record", "active", 1, 2, 2),
        ("record", "active", 2, 2, 1),
    ]


def test_rows_that_differ_only_under_a_mask_are_two_anomalies(history):
    write_suite(table="masked: [email]")
    for _ in range(2):
        history.scan("total,email\n,a@example.com\n,b@example.com\n")
    assert [each["occurrences"] for each in history.anomalies()] == [2, 2]


def test_it_is_resolved_when_its_check_passes_and_active_when_it_returns(history):
    write_suite()
    history.scan(orders({3}))
    history.scan(orders({4}))
    assert history.statuses() == ["active", "active"]
    history.scan(orders())
    assert history.statuses() == ["resolved", "resolved"]
    history.scan(orders({3}))
    assert [life_of(each) for each in history.anomalies()] == [("active", 1, 4, 2), ("resolved", 2, 2, 1)]
    assert kinds(history, 1) == ["opened", "recovered", "returned"]


def test_nothing_but_a_pass_resolves_it(history):
    write_suite()
    history.scan(orders({3}))
    assert history.scan("id\n1\n").status == 2
    assert history.scan(orders(rows=0)).status == 1
    write_suite("not_null: id")
    assert history.scan(orders({3})).status == 0
    assert history.anomalies()[0]["status"] == "active"


def test_a_row_that_fails_two_checks_is_resolved_when_both_pass(history):
    write_suite("not_null: total", "not_null: note")
    history.scan("id,total,note\n1,,\n")
    assert [failed["check"] for failed in history.anomalies()[0]["failed_checks"]] == [TOTAL, "not_null(note)"]
    history.scan("id,total,note\n1,5,\n")
    assert history.statuses() == ["active", "active"]
    history.scan("id,total,note\n1,5,x\n")
    assert history.statuses() == ["resolved", "resolved"]


def test_a_pass_on_another_table_resolves_nothing(history):
    table = "{source: %s.csv, checks: [not_null: total]}"
    write("sluice.yaml", f"tables: {{orders: {table % 'orders'}, refunds: {table % 'refunds'}}}")
    write("refunds.csv", orders({1}))
    history.scan(orders({1}))
    history.scan(orders(), "--table", "orders")
    assert {each["table"]: each["status"] for each in history.anomalies()} == {
        "orders": "resolved",
        "refunds": "active",
    }
    assert history.statuses("--table", "refunds") == ["active"]


def test_a_recurrence_keeps_what_a_person_decided_unless_that_was_resolved(history):
    write_suite()
    history.scan(orders({1, 2, 3, 4}))
    for anomaly, status in enumerate(["acknowledged", "resolved", "invalid", "discarded"], 1):
        history.text("triage", anomaly, "--status", status)
    assert history.scan(orders({1, 2, 3, 4})).status == 1
    assert history.statuses() == ["acknowledged", "active", "invalid", "discarded"]
    assert [each["occurrences"] for each in history.anomalies()] == [2] * 4


def test_triage_is_on_the_timeline_and_each_change_can_be_undone(history):
    def after(*arguments, **more):
        anomaly = history.json("triage", 1, *arguments, **more)["items"][0]
        return anomaly["status"], anomaly["assignee"]

    write_suite()
    history.scan(orders({3}))
    assert after("--status", "acknowledged", "--assignee", "bo", "--comment", "looking") == ("acknowledged", "bo")
    assert after("--status", "invalid", env={"SLUICE_USER": "bo"}) == ("invalid", "bo")
    assert after("--assignee", "") == ("invalid", None)
    timeline = history.json("anomalies", 1)["timeline"]
    assert [{key: value for key, value in event.items() if key not in ("at", "kind")} for event in timeline[1:]] == [
        {"user": "ana", "status": "acknowledged", "assignee": "bo", "comment": "looking", "undone": False},
        {"user": "bo", "status": "invalid", "undone": False},
        {"user": "ana", "assignee": None, "undone": False},
    ]
    assert [after("--undo") for _ in range(3)] == [("invalid", "bo"), ("acknowledged", "bo"), ("active", None)]
    timeline = history.json("anomalies", 1)["timeline"]
    assert [(event["kind"], event["undone"]) for event in timeline[1:]] == [("triaged", True)] * 3 + [
        ("undid", False)
    ] * 3
    assert "undo" in history.refusal("triage", 1, "--undo")


def test_a_recovery_can_be_undone(history):
    write_suite()
    history.scan(orders({3}))
    history.text("triage", 1, "--status", "acknowledged")
    history.scan(orders())
    assert history.statuses() == ["resolved"]
    history.text("triage", 1, "--undo")
    assert history.statuses() == ["acknowledged"]


def test_triage_of_several_changes_all_or_none(history):
    write_suite()
    history.scan(orders({1, 2}))
    assert "99" in history.refusal("triage", 1, 99, "--status", "invalid")
    assert history.statuses() == ["active", "active"]
    assert history.json("triage", 1, "#2", "--status", "invalid")["total"] == 2
    assert history.statuses() == ["invalid", "invalid"]


def test_the_list_is_filtered_and_paged(history):
    def page(*arguments):
        found = history.json("anomalies", *arguments)
        return [each["id"] for each in found["items"]], found["total"]

    write_suite()
    history.scan(orders({1, 2, 3, 4, 5}))
    history.scan(orders({2}))
    history.text("triage", 3, "--status", "acknowledged")
    history.text("triage", 4, 5, "--status", "discarded")
    ids, total = page()
    assert (ids[0], sorted(ids), total) == (2, [1, 2, 3, 4, 5], 5)
    assert [page("--limit", 2, "--offset", offset) for offset in (0, 2, 4, 6)] == [
        (ids[:2], 5),
        (ids[2:4], 5),
        (ids[4:], 5),
        ([], 5),
    ]
    assert page("--status", "active") == ([2, 1], 2)
    assert page("--status", "open") == page("--status", "active, acknowledged", "--status", "active")
    assert [page("--status", word)[1] for word in ("open", "archived", "all", "resolved")] == [3, 2, 5, 0]

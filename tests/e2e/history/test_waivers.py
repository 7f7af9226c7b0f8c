"""A waiver lets one known failure through, and nothing else."""

from pathlib import Path

import pytest

from support.command import write
from support.histories import TOTAL, in_days, orders, write_suite
from support.waiting import wait_until


def verdict(run):
    return run.status, run.checks[0]["status"]


def states(history, *arguments):
    return [each["state"] for each in history.json("waive", "--list", *arguments)["items"]]


def test_a_waived_check_leaves_the_gate_open_and_every_report_says_who_why_and_until_when(history):
    write_suite(table="publish: out.csv")
    history.scan(orders({1, 2}))
    waiver = history.waive()
    assert {key: waiver[key] for key in ("check", "table", "state", "by", "reason")} == {
        "check": TOTAL,
        "table": "orders",
        "state": "active",
        "by": "ana",
        "reason": "a known gap",
    }
    assert in_days(1.9) < waiver["until"] < in_days(2.1)
    run = history.scan(orders({1, 2}))
    assert (verdict(run), run.json["success"]) == ((0, "waived"), True)
    assert run.checks[0]["waiver"] == {key: waiver[key] for key in ("id", "by", "reason", "until")}
    assert Path("out.csv").read_text() == orders({1, 2})
    for name in ("text", "junit", "markdown", "html"):
        report = history.text("show", "--format", name)
        assert [each for each in ("ana", "a known gap", waiver["until"][:10]) if each not in report] == [], name


def test_it_covers_at_most_the_failure_that_was_seen(history):
    write_suite()
    history.scan(orders({1, 2}))
    history.waive()
    assert [verdict(history.scan(orders(missing))) for missing in ({1}, {1, 2, 3}, {1, 2}, ())] == [
        (0, "waived"),
        (1, "failed"),
        (0, "waived"),
        (0, "passed"),
    ]


def test_up_to_says_more(history):
    write_suite()
    history.scan(orders({1}))
    assert "3" in history.waive(TOTAL, "--up-to", 3)["covers"]
    assert [history.scan(orders(range(1, count + 1))).status for count in (3, 4)] == [0, 1]


def test_a_figure_is_covered_only_on_the_side_where_it_failed(history):
    write_suite("row_count: {min: 10, max: 15}")
    history.scan(orders(rows=8))
    history.waive("row_count")
    assert [history.scan(orders(rows=rows)).status for rows in (8, 9, 7, 16)] == [0, 0, 1, 1]


def test_it_covers_one_check_of_one_table(history):
    table = "{source: %s.csv, checks: [not_null: total, unique: id]}"
    write("sluice.yaml", f"tables: {{orders: {table % 'orders'}, refunds: {table % 'refunds'}}}")
    write("refunds.csv", orders({1}))
    data = orders({1}) + "2,5,,\n"
    history.scan(data)
    assert "--table" in history.refusal("waive", TOTAL, "--until", "2d", "--reason", "which?")
    history.waive(TOTAL, "--table", "orders")
    run = history.scan(data)
    assert run.status == 1
    assert [[check["status"] for check in table["checks"][:2]] for table in run.json["tables"]] == [
        ["waived", "failed"],
        ["failed", "passed"],
    ]


def test_it_needs_an_end_a_reason_and_a_failure(history):
    write_suite("not_null: total", "unique: id")
    history.scan(orders({1}))
    for arguments, says in (
        ([TOTAL, "--reason", "r"], "needs an end"),
        ([TOTAL, "--until", "2d"], "needs a reason"),
        ([TOTAL, "--until", "2d", "--reason", " "], "reason"),
        ([TOTAL, "--until", "soon", "--reason", "r"], "soon"),
        ([TOTAL, "--until", "2020-01-01", "--reason", "r"], "later than now"),
        ([TOTAL, "--until", "2d", "--reason", "r", "--up-to", "lots"], "lots"),
        (["unique(id)", "--until", "2d", "--reason", "r"], "unique(id)"),
        (["not_null(totl)", "--until", "2d", "--reason", "r"], TOTAL),
    ):
        assert says in history.refusal("waive", *arguments), arguments
    assert states(history, "--all") == []


def test_it_expires(history):
    write_suite()
    history.scan(orders({1}))
    history.waive()
    assert [history.scan(orders({1}), "--now", in_days(days)).status for days in (1, 3)] == [0, 1]
    assert (states(history, "--now", in_days(3)), states(history, "--all", "--now", in_days(3))) == ([], ["expired"])


def test_an_earlier_now_does_not_bring_it_back(in_sqlite):
    write_suite()
    in_sqlite.scan(orders({1}))
    in_sqlite.text("waive", TOTAL, "--until", "1s", "--reason", "briefly")
    wait_until(lambda: states(in_sqlite, "--all") == ["expired"])
    assert in_sqlite.scan(orders({1}), "--now", in_days(-1)).status == 1


def test_it_is_revoked_by_its_check_or_its_number(history):
    write_suite()
    history.scan(orders({1}))
    for spelling in ([TOTAL, "--revoke"], ["--revoke", TOTAL], ["--revoke", 3]):
        history.waive()
        revoked = history.json("waive", *spelling, env={"SLUICE_USER": "bo"})["items"][0]
        assert (revoked["state"], revoked["revoked_by"]) == ("revoked", "bo")
        assert history.scan(orders({1})).status == 1
    assert (states(history), states(history, "--all")) == ([], ["revoked"] * 3)
    assert TOTAL in history.refusal("waive", TOTAL, "--revoke")


def test_a_new_waiver_ends_the_one_before(history):
    write_suite()
    history.scan(orders({1}))
    history.waive(TOTAL, "--up-to", 10)
    history.waive()
    assert states(history) == ["active"]
    assert history.scan(orders({1, 2})).status == 1


def test_it_never_covers_an_error(history):
    write_suite()
    history.scan(orders({1}))
    history.waive(TOTAL, "--up-to", 1000)
    assert verdict(history.scan("id\n1\n")) == (2, "error")
    assert TOTAL in history.refusal("waive", TOTAL, "--until", "2d", "--reason", "r")


def test_it_never_covers_the_empty_table_guard(history):
    write_suite()
    [guard] = [check["name"] for check in history.scan(orders(rows=0)).checks if check["status"] == "failed"]
    assert "empty" in history.refusal("waive", guard, "--until", "2d", "--reason", "r")
    assert history.scan(orders(rows=0)).status == 1


def test_it_releases_no_quarantined_row(history):
    write_suite("not_null: {field: total, on_fail: quarantine}", table="publish: good.csv\nquarantine: bad.csv")
    too_many = orders({1, 2, 3})
    assert history.scan(too_many).status == 1
    history.waive()
    assert verdict(history.scan(too_many)) == (0, "quarantined")
    assert [Path(name).read_text().count("shelf-") for name in ("good.csv", "bad.csv")] == [17, 3]


def test_its_figure_stays_out_of_baselines(history):
    write_suite("row_count: {max_change: 20%}")
    assert [history.scan(orders(rows=rows)).status for rows in (100, 10)] == [0, 1]
    history.waive("row_count")
    assert [verdict(history.scan(orders(rows=10))) for _ in range(3)] == [(0, "waived")] * 3
    history.text("waive", "row_count", "--revoke")
    assert [history.scan(orders(rows=rows)).status for rows in (10, 100)] == [1, 0]


def test_a_waived_failure_is_still_an_anomaly(history):
    write_suite()
    history.scan(orders({1}))
    history.waive()
    history.scan(orders({1}))
    assert [(each["status"], each["occurrences"]) for each in history.anomalies()] == [("active", 2)]


@pytest.mark.parametrize("changed", ["unique: {field: id, name: n}", "not_null: {field: note, name: n}"])
def test_it_does_not_follow_a_name_to_another_check(in_sqlite, changed):
    data = "id,total,note\n1,,a\n1,5,\n"
    write_suite("not_null: {field: total, name: n}")
    in_sqlite.scan(data)
    in_sqlite.waive("n")
    write_suite(changed)
    run = in_sqlite.scan(data)
    assert (run.status, run.checks[0]["notes"]) == (1, ["waiver 1 does not apply: the check has changed since"])


@pytest.mark.parametrize("in_source", [set(), {1}])
def test_a_sample_does_not_set_how_far_the_source_may_fail(history, in_source):
    write_suite()
    history.scan(orders(in_source))
    history.run("check", write("sample.csv", orders({1, 2, 3})))
    assert f"as in scan #{1 if in_source else 2}" in history.waive()["covers"]
    assert history.scan(orders({1, 2})).status == 1
    assert history.run("check", "sample.csv").status == (1 if in_source else 0)

"""When a channel is told, and what. A gate that closes is never silent, and an all-clear is never false."""

import signal
import subprocess
from pathlib import Path

import pytest

from support.command import SLUICE, write
from support.histories import in_days, orders, write_suite
from support.receivers import start_hook
from support.servers import wait_until

OPENED, RETURNED, GREW = ("opened", "closed"), ("returned", "closed"), ("grew", "closed")
RECOVERED = ("recovered", "recovered")


@pytest.fixture
def hook():
    with start_hook() as started:
        yield started


def notify(hook, more=""):
    return f"notify: [{{webhook: '{hook.url}', {more}}}]"


def told(hook, scan):
    """What the webhook hears while `scan` runs."""
    before = len(hook.accepted)
    scan()
    return [(change["kind"], change["event"]) for message in hook.accepted[before:] for change in message["changes"]]


def news(hook, history, *batches):
    return [told(hook, lambda batch=batch: history.scan(batch)) for batch in batches]


def sample(history, data):
    return history.run("check", write("sample.csv", data))


def test_a_gate_that_closes_again_is_told_whichever_anomalies_are_shown(history, hook):
    write_suite(
        "not_null: {field: total, on_fail: quarantine}", top=notify(hook), table="publish: out.csv\nquarantine: bad.csv"
    )
    many, few = orders(range(50), 200), orders({1}, 200)
    assert news(hook, history, many, few, many, many) == [[OPENED], [("returned", "quarantined")], [RETURNED], []]


def test_a_check_recovers_though_its_row_still_has_a_warning(in_sqlite, hook):
    write_suite(
        "not_null: total", "not_null: {field: note, on_fail: warn}", top=notify(hook, "on: [closed, recovered]")
    )
    both, one, neither = (f"total,note\n{row}\n" for row in (",", "1,", "1,1"))
    assert news(hook, in_sqlite, both, one, both, one, neither) == [[OPENED], [RECOVERED], [OPENED], [RECOVERED], []]


def test_a_failure_after_a_scan_with_no_verdict_is_told(in_sqlite, hook):
    write_suite("not_null: {field: total, filter: id < 3}", top=notify(hook))
    no_rows = "id,total\n5,\n"
    assert news(hook, in_sqlite, orders({1}), no_rows, orders({1})) == [[OPENED], [], [RETURNED]]


def test_a_failure_that_outlasts_an_error_is_told_again(in_sqlite, hook):
    write_suite(top=notify(hook))
    assert news(hook, in_sqlite, orders({1}), b"\0\0\0", orders({1})) == [
        [OPENED],
        [("opened", "error")],
        [RETURNED, RECOVERED],
    ]


def test_a_waiver_that_ends_before_the_next_scan_is_told(history, hook):
    write_suite(top=notify(hook))
    history.scan(orders({1}))
    history.waive()
    assert told(hook, lambda: history.scan(orders({1}), "--now", in_days(3))) == [RETURNED]
    assert "its waiver has ended" in history.text("show")


@pytest.mark.parametrize(
    ("check", "batches"),
    [
        ("row_count: {min: 1000}", [orders(rows=count) for count in (990, 500, 3)]),
        ("schema: [id, total]", ["id,total,a\n1,1,1\n", "id,total,b\n1,1,1\n", "id,a\n1,1\n"]),
    ],
)
def test_a_rule_about_the_table_is_told_when_it_gets_far_worse(in_sqlite, hook, check, batches):
    write_suite(check, top=notify(hook))
    assert news(hook, in_sqlite, *batches) == [[OPENED], [], [GREW]]


def test_a_sample_gives_no_all_clear_for_the_source(history, hook):
    write_suite(top=notify(hook))
    history.scan(orders({1}))
    assert told(hook, lambda: sample(history, orders({7}))) == [OPENED]
    assert [message["changes"][0]["stand_in"] for message in hook.accepted] == [False, True]
    assert told(hook, lambda: sample(history, orders())) == []
    assert history.scan(orders({1})).checks[0]["failing_since"] == 1
    assert news(hook, history, orders()) == [[RECOVERED]]


def test_a_waiting_alert_follows_its_channel_to_another_place(in_sqlite, hook):
    with start_hook() as other:
        channels = [f"{{webhook: '{hook.url}'}}", f"{{webhook: '{other.url}', on: recovered}}"]
        write_suite(top=f"notify: [{', '.join(channels)}]")
        hook.status = 400
        in_sqlite.scan(orders({1}))
        hook.status = 200
        write_suite(top=f"notify: [{', '.join(reversed(channels))}]")
        assert (news(hook, in_sqlite, orders({1})), other.requests) == ([[OPENED]], [])


def test_a_waiting_alert_is_not_sent_with_another_runs_report(in_sqlite, hook):
    write_suite(top=notify(hook))
    hook.status = 400
    in_sqlite.scan(orders({1}), "--scan-id", 7)
    hook.status = 200
    assert told(hook, lambda: in_sqlite.scan(orders(), "--scan-id", 7)) == [RECOVERED]


def test_the_alert_of_a_run_that_was_killed_goes_with_the_next(in_sqlite, hook):
    write_suite(top=notify(hook))
    write("orders.csv", orders({1}))
    hook.status = 503
    with subprocess.Popen([SLUICE, "check", "--history", in_sqlite.location], stdout=subprocess.DEVNULL) as run:
        wait_until(lambda: hook.requests)
        run.send_signal(signal.SIGKILL)
    with start_hook() as mended:
        write_suite(top=notify(mended))
        assert news(mended, in_sqlite, orders()) == [[OPENED, RECOVERED]]


def test_an_alert_that_was_held_up_never_comes_after_a_later_one(in_sqlite, hook):
    write_suite("not_null: total", "row_count: {min: 20}", top=notify(hook))
    in_sqlite.scan(orders({1}, 19))
    hook.statuses = [400, 400]
    assert news(hook, in_sqlite, orders(), orders({1}), orders({1})) == [[], [RETURNED, RECOVERED], []]
    assert hook.accepted[-1]["gate"] == "closed"


def test_only_the_same_job_ends_the_error_of_a_run(in_sqlite, hook):
    write_suite(top=notify(hook), table="publish: out/orders.csv")
    blocker = Path(write("out", "a file is in the way"))
    assert news(hook, in_sqlite, orders()) == [[("opened", "error")]]
    assert told(hook, lambda: in_sqlite.run("check", write("s.csv", orders()), "--publish", "s-out.csv")) == []
    blocker.unlink()
    assert news(hook, in_sqlite, orders()) == [[RECOVERED]]


@pytest.mark.parametrize("mended", ["not_null: total", "not_null: {field: totl, filter: id < 0}"])
def test_the_end_of_an_error_is_told_though_its_check_never_passes(in_sqlite, hook, mended):
    write_suite("not_null: {field: totl, filter: id < 0}", top=notify(hook))
    assert news(hook, in_sqlite, orders()) == [[("opened", "error")]]
    write_suite(mended, top=notify(hook))
    assert news(hook, in_sqlite, *["id,total,totl\n1,1,1\n"] * 2) == [[RECOVERED], []]


def test_rows_that_come_into_view_during_a_repair_are_no_news(in_sqlite, hook):
    write_suite(top=notify(hook))
    assert news(hook, in_sqlite, orders(range(20)), orders({18, 19})) == [[OPENED], []]

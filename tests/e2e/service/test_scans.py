"""What a service's scan records, publishes and tells."""

import sqlite3
import uuid
from contextlib import closing
from pathlib import Path

import pytest

from support.command import messages, sluice, write
from support.histories import PostgresHistory, SqliteHistory, in_days, orders, write_suite
from support.receivers import start_hook
from support.scanning import being_read, serve, submit, told, write_two_tables
from support.waiting import wait_until


@pytest.fixture
def hook():
    with start_hook() as server:
        yield server


@pytest.fixture(params=["sqlite", "postgres"])
def history(request):
    if request.param == "sqlite":
        return SqliteHistory()
    return PostgresHistory(request.getfixturevalue("postgres"), f"history_{uuid.uuid4().hex}")


def test_a_scan_is_recorded_and_told_as_any_other(history, hook):
    write("monday.csv", orders(missing=[3]))
    write("sluice.yaml", f"notify: [webhook: '{hook.url}']\nsource: ${{DAY}}.csv\nchecks: [not_null: total]")
    with serve("--history", history.location, "--env", "staging", "--var", "DAY=monday") as service:
        token = history.text("token", "add", "ana", "--role", "editor", env={"DAY": "monday"}).split()[0]
        asked = service.request("POST", "scans", {"table": "monday"}, token=token)
        first = service.wait_for(asked.json["id"])
        write("monday.csv", orders())
        second = service.scan()

    assert (first["status"], first["error"], first["result"]["success"]) == ("done", None, False)
    assert (second["status"], second["result"]["success"]) == ("done", True)
    shown = history.json("show", first["id"])["scan"]
    assert (shown["user"], shown["env"], shown["variables"]) == ("ana", "staging", {"DAY": "monday"})
    assert [event for event, _ in told(hook)] == ["closed", "recovered"]
    assert [alert["scan"]["id"] for alert in hook.accepted] == [first["id"], second["id"]]
    assert hook.accepted[0]["scan"]["user"] == "ana"
    assert set(history.statuses("--env", "staging")) == {"resolved"}


def test_a_scan_that_another_run_overtook_takes_the_next_number(history):
    write_two_tables()
    with serve("--history", history.location) as service:
        slow = submit(service, "slow")
        overtaken = submit(service, "orders")
        with being_read() as feed:
            by_command = history.scan(orders(), "--table", "orders").json["scan"]["id"]
            write("orders.csv", orders(missing=[3]))
            feed(orders())
        numbers = [service.wait_for(scan)["result"]["scan"]["id"] for scan in (slow, overtaken)]

    assert (slow, overtaken, by_command) == (1, 2, 3)
    assert numbers == [1, 4]
    assert history.json("show", "--table", "orders")["success"] is False


def write_publishing_suite(hook):
    write("orders.csv", orders(missing=[3]))
    write_suite(
        "not_null: {field: total, on_fail: quarantine}",
        top=f"notify: [webhook: '{hook.url}', slack: '{hook.url}']",
        table="publish: out/orders.csv\nquarantine: held/orders.csv",
    )


def test_without_publish_nothing_is_written_and_nothing_says_so(hook):
    write_publishing_suite(hook)
    with serve() as service:
        scan = service.scan()
        assert service.get("anomalies")["total"] > 0

    result = scan["result"]
    table = result["tables"][0]
    assert (result["success"], table["checks"][0]["status"]) == (True, "quarantined")
    assert not {"written", "dry_run"} & result.keys() and not {"published_rows", "quarantined_rows"} & table.keys()
    assert sorted(path.name for path in Path().iterdir()) == [".sluice", "orders.csv", "service.log", "sluice.yaml"]
    text = " ".join(sluice("show").out.split())
    assert "would quarantine" in text and "19 rows would be published, and 1 set aside" in text
    assert "quarantined" not in text
    report = sluice("show", "--format", "html").out
    assert ">would quarantine<" in report and "quarantined<" not in report
    webhook, slack = hook.requests
    assert "1 would quarantine" in webhook.json["summary"]
    assert b"(would quarantine)" in slack.body and b"quarantined" not in slack.body


def test_with_publish_it_writes_as_the_command_does(hook):
    write_publishing_suite(hook)
    with serve("--publish") as service:
        table = service.scan()["result"]["tables"][0]

    assert (table["published_rows"], table["quarantined_rows"]) == (19, 1)
    assert (
        len(Path("out/orders.csv").read_text().splitlines()) == 20 and "shelf-3" in Path("held/orders.csv").read_text()
    )
    assert "1 quarantined" in hook.accepted[0]["summary"] and "would" not in sluice("show").out


def test_unchanged_data_joins_a_baseline_once(history):
    write_suite("row_count: {max_change: 20%}", "row_count: {max_change: 20%, filter: id > 5}")

    def baselines():
        """The length of that of all rows, and of the filter's."""
        write("orders.csv", orders(rows=90))
        table = history.run("check", "--dry-run", "--format", "json").table
        return [int(message.split("the last ")[1].split()[0]) for message in messages(table)]

    with serve("--history", history.location) as service:

        def scan(data):
            write("orders.csv", data)
            assert service.scan()["result"]["success"]

        scan(orders())
        scan(orders())
        history.scan(orders())
        assert baselines() == [1, 1]
        # As many rows, but other bytes.
        history.scan(orders(missing=[3]))
        history.scan(orders(missing=[3]))
        assert baselines() == [3, 3]
        scan(orders(missing=[3]))
        assert baselines() == [3, 3]
        scan(orders(rows=21))
        assert baselines() == [4, 4]


def shows_rows(history, scan, *arguments):
    return "shelf-3" in history.text("show", scan, "--format", "json", *arguments)


def test_its_rows_are_kept_for_30_days_unless_the_suite_says_otherwise(history):
    write_suite(top="keep_records: 90d")
    history.scan(orders(missing=[3]))
    write_suite()
    with serve("--history", history.location) as service:
        scan = service.scan()["id"]
        later = history.scan(orders(missing=[3])).json["scan"]["id"]
        assert [shows_rows(history, each) for each in (1, scan, later)] == [False, True, False]
        assert [shows_rows(history, scan, "--now", in_days(days)) for days in (29, 31)] == [True, False]

        write_suite(top="keep_records: 2d", table="masked: [email]")
        history.scan(orders())
        assert [shows_rows(history, scan, "--now", in_days(days)) for days in (1, 3)] == [True, False]
        assert b"buyer3@" not in history.contents()

        write_suite(table="keep_records: none")
        write("orders.csv", orders(missing=[3]))
        service.scan()
        assert b"shelf-3" not in history.contents()


def test_a_table_with_no_source_is_left_out():
    write("orders.csv", orders())
    given = "  given: {checks: [not_null: '${UNSET}']}\n"
    write("sluice.yaml", "tables:\n  orders: {source: orders.csv, checks: [not_null: total]}\n" + given)
    with serve() as service:
        result = service.scan()["result"]
        assert (result["success"], [table["name"] for table in result["tables"]]) == (True, ["orders"])
        assert result["warnings"] == ['the table "given" was not checked, since it has no `source`']

        refusals = [service.request("POST", "scans", {"table": table}) for table in ("given", "order")]
        assert [(reply.status, reply.json["key"]) for reply in refusals] == [(409, "table"), (400, "table")]
        write("sluice.yaml", "tables:\n" + given)
        assert service.request("POST", "scans").status == 409


def test_a_broken_suite_fails_its_scans_and_gives_no_secret_away():
    write("orders.csv", orders())
    write_suite()
    with serve(env={"LIMIT": "hunter2-limit"}) as service:
        write("sluice.yaml", "tables: [")
        not_yaml = service.scan()
        write_suite(table="max_quarantined: ${LIMIT}")
        with_secret = service.scan()
        Path("sluice.yaml").unlink()
        gone = service.scan()
        write_suite()
        Path("orders.csv").unlink()
        unread = service.scan()

    assert [scan["status"] for scan in (not_yaml, with_secret, gone, unread)] == ["failed"] * 3 + ["done"]
    assert "sluice.yaml" in not_yaml["error"] and "sluice.yaml" in gone["error"] and "${LIMIT}" in with_secret["error"]
    assert b"hunter2" not in Path(".sluice/history.db").read_bytes() + Path(service.log).read_bytes()
    assert "orders.csv" in unread["result"]["tables"][0]["error"]


def test_a_later_mask_hides_a_partition_in_an_error():
    write("orders.csv", orders())
    write_suite(table="publish: out/note=shelf-3/orders.csv\nquarantine: out/note=shelf-3/orders.csv")
    with serve() as service:
        failed = service.scan()
        assert failed["status"] == "failed" and "note=shelf-3" in failed["error"]
        write_suite(table="masked: [note]")
        service.scan()
        assert "note=<masked>" in service.get(f"scans/{failed['id']}")["error"]


def change_history(sql):
    with closing(sqlite3.connect("past.db", timeout=60)) as database:
        database.executescript(sql)


def test_a_scan_fails_if_it_is_not_recorded_and_its_end_waits_for_the_history():
    write_two_tables()
    with serve("--history", "past.db") as service:
        scan = submit(service, "slow")
        with being_read() as feed:
            change_history("PRAGMA user_version = 99")
            feed(orders())
        wait_until(lambda: "scans wait until the history can be written" in service.errors())
        change_history("PRAGMA user_version = 2")
        failed = service.wait_for(scan)
        assert (failed["status"], failed["result"]) == ("failed", None)
        assert failed["error"].startswith("this scan is not recorded: the history past.db was written by a newer")
        assert service.scan("orders")["status"] == "done"


def scheduled(service):
    """Oldest first."""
    return [scan for scan in reversed(service.get("scans")["items"]) if scan["request"]["user"] == "schedule"]


def test_the_schedule_goes_on_from_its_last_scan():
    write("orders.csv", orders())
    write_suite()

    def scans_at_start():
        with serve("--history", "past.db", "--every", "1h") as service:
            # One that is due is queued before any other starts.
            service.scan("orders")
            return [service.wait_for(scan["id"])["result"]["scan"]["user"] for scan in scheduled(service)]

    assert scans_at_start() == ["schedule"]
    assert scans_at_start() == ["schedule"]
    change_history("UPDATE jobs SET queued_at = strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-5 hours')")
    assert scans_at_start() == ["schedule"] * 2


def test_scheduled_scans_follow_each_other_and_never_pile_up():
    write_two_tables()
    with serve("--every", "1s") as service:
        with being_read() as feed:
            wait_until(lambda: service.get("scans/1")["progress"]["seconds"] > 1.2)
            assert len(scheduled(service)) == 1
            feed(orders())
        assert service.wait_for(1)["status"] == "done"
        with being_read():
            assert [scan["status"] for scan in scheduled(service)] == ["done", "running"]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["--every", "often"], '--every must be a time such as 15m or 6h, from 1s to 366d, not "often"'),
        (["--every", "0.5s"], "from 1s to 366d"),
        (["--every", "1 month"], "from 1s to 366d"),
        (["--every", "1h", "--suite", "given.yaml"], "no table of the suite has a `source`"),
        (["--every", "1h", "--history", "past.db"], "--every needs a suite"),
        (["--publish", "--history", "past.db"], "--publish needs a suite"),
        (["--memory-limit", "lots"], "the memory limit must be a size"),
    ],
)
def test_bad_options_are_refused_at_the_start(arguments, says):
    write_suite()
    write("given.yaml", "checks: [not_null: total]")
    if "--history" in arguments:
        SqliteHistory().scan(orders())
        Path("sluice.yaml").unlink()
    run = sluice("serve", "--port", "0", *arguments)
    assert run.status == 2 and says in run.err, run

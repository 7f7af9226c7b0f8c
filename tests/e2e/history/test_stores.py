"""What is particular to where a history lies, and to its layout."""

import random
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from support.command import ROOT, by_name, sluice, write
from support.histories import TOTAL, orders, write_suite
from support.servers import free_port, wait_until

STATUSES = ["active", "acknowledged", "resolved", "invalid", "discarded"]


def schema_of(history):
    return history.location.rpartition("%3D")[2]


@pytest.mark.parametrize("trouble", ["RAISE EXCEPTION 'out of room'", "PERFORM pg_terminate_backend(pg_backend_pid())"])
def test_a_scan_that_postgres_breaks_off_leaves_nothing_behind(in_postgres, postgres, trouble):
    write_suite()
    in_postgres.scan(orders({1}))
    schema = schema_of(in_postgres)
    postgres.run(
        f"CREATE FUNCTION {schema}.refuse() RETURNS trigger AS $$ BEGIN {trouble}; RETURN NEW; END $$ LANGUAGE plpgsql;"
        f"CREATE TRIGGER refuse BEFORE INSERT ON {schema}.results FOR EACH ROW EXECUTE FUNCTION {schema}.refuse()"
    )
    before = in_postgres.json("anomalies")
    write("orders.csv", orders({2}))
    run = in_postgres.run("check")
    assert (run.status, "this scan is not recorded" in run.err, postgres.password in run.err) == (1, True, False)
    assert (in_postgres.json("anomalies"), in_postgres.json("show")["scan"]["id"]) == (before, 1)


def test_a_role_that_only_reads_sees_no_kept_row(in_postgres, postgres):
    write_suite(top="keep_records: 30d")
    in_postgres.scan(orders({3}))
    role = schema_of(in_postgres)
    postgres.run(f"CREATE ROLE {role} LOGIN PASSWORD 'look' IN ROLE pg_read_all_data")
    as_reader = f"postgresql://{role}:look@{in_postgres.location.rpartition('@')[2]}"
    shown = sluice("show", "--history", as_reader)
    assert (shown.status, "total has no value" in shown.out, "shelf-3" in shown.out) == (0, True, False)
    assert "shelf-3" in in_postgres.text("show")


def test_looking_deletes_rows_that_have_expired(history):
    write_suite(top="keep_records: 1s")
    history.scan(orders({3}))
    wait_until(lambda: "shelf-3" not in history.text("show"))
    assert b"shelf-3" not in history.contents()


def test_an_empty_list_says_when_nothing_was_scanned(in_sqlite):
    write_suite()
    in_sqlite.scan(orders())
    assert in_sqlite.run("anomalies", "--table", "orders").err == ""
    assert 'did you mean "orders"?' in in_sqlite.run("anomalies", "--table", "order").err
    assert 'nothing has been scanned in the env "prod"' in in_sqlite.run("anomalies", "--env", "prod").err


def test_an_empty_list_points_to_an_env_that_is_in_trouble(history):
    write_suite()
    history.scan(orders())
    history.scan(orders({1}), "--env", "prod")
    assert 'open anomalies in "prod"' in history.run("anomalies").err


def test_a_run_that_failed_is_listed(in_sqlite):
    write_suite(
        "not_null: total", top=f"notify: [webhook: 'http://127.0.0.1:{free_port()}/']", table="timezone: ${UNSET}"
    )
    assert in_sqlite.scan(orders()).status == 2
    assert [(scan["id"], scan["success"]) for scan in in_sqlite.json("history")["scans"]] == [(1, False)]
    assert "${UNSET} is not set" in in_sqlite.text("show")


def test_a_waiver_is_over_at_the_time_that_it_shows(in_sqlite):
    write_suite()
    in_sqlite.scan(orders({1}))
    assert in_sqlite.waive(TOTAL, "--now", "2020-01-01")["until"] == "2020-01-03T00:00:00Z"
    assert [in_sqlite.scan(orders({1}), *now).status for now in (["--now", "2020-01-02"], [])] == [0, 1]


def test_the_counts_by_status_agree_with_the_list_whatever_happens(history):
    chance = random.Random(13)
    write_suite("not_null: total", "row_count: {min: 20}")
    history.scan(orders({1, 2, 3}, 19))
    for _ in range(40):
        anomaly = chance.randint(1, 4)
        step = chance.choice(["scan", "triage", "undo"])
        if step == "scan":
            history.scan(orders(chance.sample(range(1, 5), chance.randint(0, 2)), chance.choice([19, 20])))
        else:
            history.run("triage", anomaly, *(["--undo"] if step == "undo" else ["--status", chance.choice(STATUSES)]))
    totals = {status: history.json("anomalies", "--status", status, "--limit", 0)["total"] for status in STATUSES}
    one_by_one = Counter(history.json("anomalies", each["id"])["status"] for each in history.anomalies())
    assert len(one_by_one) > 1 and +Counter(totals) == one_by_one


def test_a_version_2_history_opens_whole(in_sqlite):
    shutil.copy(ROOT / "tests/data/history-v2.db", in_sqlite.location)
    write_suite("not_null: total", "row_count: {max_change: 20%}")
    shown = in_sqlite.json("show", 2)
    assert (shown["scan"]["user"], shown["scan"]["variables"], shown["success"]) == ("ana", {"DAY": "2"}, False)
    assert shown["tables"][0]["anomalies"][0]["source_records"][0]["values"]["note"] == "shelf-3"
    anomaly = in_sqlite.json("anomalies", 1)
    assert (anomaly["status"], anomaly["assignee"], anomaly["timeline"][1]["comment"]) == ("acknowledged", "bo", "seen")
    assert Path(in_sqlite.location).read_bytes() == (ROOT / "tests/data/history-v2.db").read_bytes()

    run = in_sqlite.scan(orders({3}))
    assert by_name(run.checks, "status") == {TOTAL: "waived", "row_count": "passed"}
    assert (run.json["scan"]["id"], [each["occurrences"] for each in in_sqlite.anomalies()]) == (3, [2])


def test_a_row_may_fail_hundreds_of_checks(history):
    columns = [f"c{n}" for n in range(200)]
    write_suite(*(f"not_null: {column}" for column in columns))
    for cell, status in (("", "active"), ("1", "resolved")):
        history.scan(",".join(["id", *columns]) + "\n1" + f",{cell}" * 200 + "\n")
        assert history.statuses() == [status]


def test_a_version_1_history_is_read_without_the_right_to_write(in_sqlite):
    shutil.copy(ROOT / "tests/data/history-v1.db", in_sqlite.location)
    with closing(sqlite3.connect(in_sqlite.location, isolation_level=None)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert in_sqlite.json("show")["scan"]["id"] == 3

"""What a scan records, and which past it joins."""

import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.command import ROOT, by_name, sluice, write
from support.histories import orders, write_suite
from support.servers import Postgres


def test_show_gives_the_report_that_the_scan_gave(history):
    write_suite("not_null: total", "unique: note", "row_count: {min: 30}", top="keep_records: 1d")
    names = {"json": "r.json", "junit": "r.xml", "markdown": "r.md"}
    run = history.scan(orders({3}) + "21,5,,shelf-1\n", *(f"--report={each}" for each in names.values()))
    history.scan(orders(rows=30))
    shown = history.json("show", "#1")
    assert shown | {"scan": run.json["scan"]} == run.json
    assert (shown["success"], history.json("show")["success"]) == (False, True)
    assert "shelf-3" in history.text("show", 1, "--format", "html")
    assert history.text("show", 1).startswith("✗ GATE CLOSED")
    assert "no scan #3" in history.refusal("show", 3)


def test_a_scan_records_who_ran_what_where_and_what_it_published(history):
    write_suite(table="publish: out.csv")
    history.scan(orders())
    write_suite("unique: id")
    history.scan(orders())
    first, second = history.json("show", 1), history.json("show", 2)
    assert (first["scan"]["user"], first["scan"]["host"]) == ("ana", socket.gethostname())
    assert first["scan"]["suite_digest"] != second["scan"]["suite_digest"]
    assert first["tables"][0]["source"] == "orders.csv"
    assert [(each["path"], each["rows"]) for each in first["written"]] == [("out.csv", 20)]


def test_variables_are_recorded_but_for_secrets_and_the_environment(history):
    write_suite("not_null: {field: total, filter: \"note <> '${DAY}' AND note <> '${REGION}'\"}")
    given = ["DAY=monday", "API_TOKEN=hush-1", "SHOP=postgresql://me:hush-2@127.0.0.1/shop"]
    history.scan(orders({1}), *(f"--var={each}" for each in given), env={"REGION": "hush-3"})
    variables = history.json("show")["scan"]["variables"]
    assert (variables["DAY"], "REGION" in variables) == ("monday", False)
    assert [each for each in (b"hush-1", b"hush-2", b"hush-3") if each in history.contents()] == []


def test_an_env_has_its_own_anomalies_baselines_and_waivers(history):
    write_suite("not_null: total", "row_count: {max_change: 20%}")
    history.scan(orders({1}))
    history.waive()
    assert history.scan(orders({1})).status == 0
    run = history.scan(orders({1}, rows=5), "--env", "dev")
    assert [check["status"] for check in run.checks[:2]] == ["failed", "warned"]
    history.scan(orders(rows=5), "--env", "dev")
    assert (history.statuses(), history.statuses("--env", "dev")[0]) == (["active"], "resolved")
    assert [history.json("show", *env)["scan"]["id"] for env in ([], ["--env", "dev"])] == [2, 4]
    assert [each["id"] for each in history.json("history", "--env", "dev")["scans"]] == [3, 4]
    assert history.json("waive", "--list", "--env", "dev")["total"] == 0


def test_a_dry_run_heeds_a_waiver_and_changes_nothing(history):
    write_suite()
    history.scan(orders({1}))
    history.waive()
    before = history.json("anomalies"), history.json("history")
    assert [history.scan(orders(missing), "--dry-run").status for missing in ((), {1}, {2, 3})] == [0, 0, 1]
    assert (history.json("anomalies"), history.json("history")) == before


def test_data_in_place_of_the_source_resolves_none_of_its_anomalies(history):
    write_suite()
    history.scan(orders({1}))
    assert history.run("check", f"orders={write('sample.csv', orders())}").status == 0
    assert history.statuses() == ["active"]
    history.scan(orders())
    assert history.statuses() == ["resolved"]


def test_the_suite_may_name_its_history(history):
    write_suite(top="history: ${PAST}")
    write("orders.csv", orders({1}))
    assert sluice("check", env={"PAST": history.location}).status == 1
    assert sluice("anomalies", "--var", f"PAST={history.location}", "--format", "json").json["total"] == 1
    assert (history.statuses(), Path(".sluice").exists()) == (["active"], False)


def test_in_postgresql_a_suite_is_known_by_its_name_or_else_its_files(in_postgres):
    def occurrences_after(path, top=""):
        write(path, f"{top}\nchecks: [not_null: total]")
        in_postgres.run("check", write("t.csv", orders({1})), "-s", path)
        return [each["occurrences"] for each in in_postgres.anomalies("-s", path)]

    assert [occurrences_after(path) for path in ("a/shop.yaml", "b/shop.yaml", "b/other.yaml")] == [[1], [2], [1]]
    assert [occurrences_after(path, "name: sales") for path in ("a/shop.yaml", "c.yaml")] == [[1], [2]]


def test_the_password_of_a_history_appears_nowhere(in_postgres):
    write_suite()
    run = in_postgres.scan(orders({1}))
    assert Postgres.password not in run.out + run.err + in_postgres.contents().decode()
    wrong = in_postgres.location.replace(Postgres.password, "wr0ng-pw")
    for command in ("check", "show", "anomalies"):
        run = sluice(command, "--history", wrong)
        assert "authentication failed" in run.err and "wr0ng-pw" not in run.out + run.err


def test_twenty_runs_at_once_lose_nothing(history):
    def scan(number):
        data = write(f"{number}.csv", orders({21, number}, rows=21))
        return history.run("check", data, "--format", "json")

    write("sluice.yaml", "keep_records: 1d\nchecks: [not_null: total]")
    with ThreadPoolExecutor(20) as pool:
        runs = list(pool.map(scan, range(1, 21)))
    assert [(run.status, run.err) for run in runs] == [(1, "")] * 20
    assert sorted(run.json["scan"]["id"] for run in runs) == list(range(1, 21))
    assert len(history.json("history", "--last", 50)["scans"]) == 20
    listed = history.json("anomalies")
    assert (sorted(each["occurrences"] for each in listed["items"]), listed["total"]) == ([1] * 20 + [20], 21)


def test_a_version_1_history_is_shown_and_then_carried_on(in_sqlite):
    old = ROOT / "tests/data/history-v1.db"
    shutil.copy(old, in_sqlite.location)
    shown = in_sqlite.json("show")
    assert (shown["scan"]["id"], shown["success"], shown["tables"][0]["rows"]) == (3, False, 52)
    assert by_name(shown["tables"][0]["checks"], "status")["not_null(a)"] == "failed"
    assert "not_null(a)" in in_sqlite.text("show", 3)
    assert in_sqlite.json("anomalies") == {"items": [], "total": 0}
    assert Path(in_sqlite.location).read_bytes() == old.read_bytes()

    def scan(rows):
        return in_sqlite.run("check", write("t.csv", "a,b\n,1\n" + "1,1\n" * (rows - 1)), "-s", suite, "--format=json")

    suite = write("suite.yaml", "checks: [row_count: {max_change: 20%}, not_null: a]")
    run = scan(55)
    assert (run.json["scan"]["id"], run.checks[0]["status"], run.checks[1]["failing_since"]) == (4, "passed", 3)
    in_sqlite.waive("not_null(a)", "-s", suite)
    assert [scan(rows).status for rows in (55, 100)] == [0, 1]
    assert in_sqlite.json("show", 3)["tables"] == shown["tables"]
    assert [each["id"] for each in in_sqlite.json("history")["scans"]] == [1, 2, 3, 4, 5, 6]

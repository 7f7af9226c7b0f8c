"""Locks, snapshots, settings and time-outs in PostgreSQL."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from support.command import check
from support.servers import BIN, start_relay
from support.waiting import wait_until


@contextmanager
def other_session(postgres, sql):
    """Runs `sql` in a transaction, which commits when the block ends."""
    with subprocess.Popen(
        [BIN / "psql", postgres.url, "-XAtq"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as psql:
        psql.stdin.write(f"BEGIN; {sql};\n\\echo ready\n")
        psql.stdin.flush()
        while psql.stdout.readline() not in ("ready\n", ""):
            pass
        yield
        psql.communicate("COMMIT;\n")


def wait_for_lock(postgres, kind):
    wait_until(lambda: postgres.run(f"SELECT count(*) FROM pg_locks WHERE NOT granted AND locktype = '{kind}'") == "1")


CHANGES = {
    "truncate": "TRUNCATE held; INSERT INTO held VALUES (1), (1), (1)",
    "rewrite": "INSERT INTO held VALUES (1); ALTER TABLE held ALTER id TYPE bigint",
    "swap": "INSERT INTO fresh VALUES (1), (1), (1); ALTER TABLE held RENAME TO old; ALTER TABLE fresh RENAME TO held",
}
HELD = "DROP TABLE IF EXISTS held, fresh, old; CREATE TABLE fresh (id int); CREATE TABLE held AS SELECT 1 AS id FROM generate_series(1, 2)"


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_change_waits_until_the_run_ends(postgres, change):
    postgres.run(HELD)
    paused = "SELECT id FROM held WHERE (SELECT pg_advisory_xact_lock_shared(7)::text) = ''"
    with ThreadPoolExecutor() as pool:
        with other_session(postgres, "SELECT pg_advisory_xact_lock(7)"):
            run = pool.submit(check, postgres.url, [{"unique": "id"}], "--query", paused)
            wait_for_lock(postgres, "advisory")
            changed = pool.submit(postgres.run, f"BEGIN; {change}; COMMIT")
            wait_for_lock(postgres, "relation")
        changed.result()
    assert (run.result().table["rows"], run.result().checks[0]["failed_rows"]) == (2, 1)


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_run_that_waits_for_a_change_sees_its_rows(postgres, change):
    postgres.run(HELD)
    with ThreadPoolExecutor() as pool, other_session(postgres, change):
        run = pool.submit(check, postgres.url, [{"unique": "id"}], "--table", "held")
        wait_for_lock(postgres, "relation")
    assert (run.result().table["rows"], run.result().checks[0]["failed_rows"]) == (3, 2)


@pytest.mark.parametrize("more", [[], ["--failed-rows", "rows.csv"]], ids=["in the database", "streamed"])
def test_a_view_keeps_the_sessions_settings(postgres, more):
    postgres.run(
        """CREATE OR REPLACE VIEW tokyo AS SELECT at, at::date AS day, at::date::text AS written
           FROM (VALUES (TIMESTAMPTZ '2026-03-01 20:00Z')) AS v (at) WHERE at::date = '2026-03-02'"""
    )
    suite = [{"satisfies": each} for each in ("written = '02.03.2026'", "day LIKE '2026-03-02'", "day(at) = 1")]
    run = check(postgres.url, suite, "--table", "tokyo", *more, env={"PGDATESTYLE": "German"})
    assert (run.status, run.table["rows"]) == (0, 1), run


def test_row_level_security_is_noted(postgres):
    postgres.run(
        f"""CREATE TABLE tenants AS SELECT generate_series(1, 4) AS id; CREATE TABLE everyone AS SELECT 1 AS id;
            ALTER TABLE tenants ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON tenants USING (id < 3);
            CREATE ROLE tenant LOGIN PASSWORD '{postgres.password}'; GRANT SELECT ON tenants, everyone TO tenant"""
    )
    for role, expected in (("tenant", [(2, True), (1, False)]), ("analyst", [(4, False), (1, False)])):
        table = {"source": postgres.url.replace("analyst", role), "checks": [{"unique": "id"}]}
        run = check(None, {"tables": {"tenants": table, "everyone": table}})
        assert [(each["rows"], "row-level security" in str(each)) for each in run.json["tables"]] == expected


def slow_table(url, **more):
    return {"source": url, "query": "SELECT pg_sleep(100)::text AS n", "checks": [{"not_empty": "n"}], **more}


SLEEPING = "FROM pg_stat_activity WHERE wait_event = 'PgSleep'"


def test_a_cancelled_query_is_not_run_again(postgres):
    with ThreadPoolExecutor() as pool:
        run = pool.submit(check, None, {"tables": {"slow": slow_table(postgres.url, timeout="30s")}})
        wait_until(lambda: postgres.run(f"SELECT count(pg_cancel_backend(pid)) {SLEEPING}") == "1")
    assert run.result().status == 2 and "canceling statement due to user request" in run.result().err


def test_a_query_that_times_out_is_cancelled_and_stops_no_other(postgres):
    patient = {"source": postgres.url, "query": "SELECT pg_sleep(1.2)::text AS n", "checks": [{"not_null": "n"}]}
    run = check(
        None, {"tables": {"slow": slow_table(postgres.url, timeout="1s"), "patient": {**patient, "timeout": "none"}}}
    )
    assert [table["checks"][0]["status"] for table in run.json["tables"]] == ["error", "passed"]
    assert "timed out after 1 second" in run.err and postgres.run(f"SELECT count(*) {SLEEPING}") == "0"


@pytest.mark.parametrize("freezes_at", [b"", b"count(*)"], ids=["connecting", "querying"])
def test_a_frozen_server(postgres, freezes_at):
    with start_relay(postgres.port, freezes_at) as port:
        url = postgres.url.replace(str(postgres.port), str(port))
        run = check(None, {"tables": {"frozen": slow_table(url, timeout="1s")}})
    assert run.status == 2 and "timed out after 1 second" in run.err and "`timeout`" in run.err

"""PostgreSQL, SQLite, other ADBC drivers, and `sluice sql`."""

import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

from support.command import SLUICE, check, failed_rows, sluice, write
from support.servers import free_port
from support.waiting import wait_until

SHOP = """
DROP SCHEMA IF EXISTS shop CASCADE; CREATE SCHEMA shop;
CREATE EXTENSION IF NOT EXISTS citext;
CREATE DOMAIN shop.money AS numeric;
CREATE TABLE shop."Orders" (id uuid, code citext, total shop.money, extra jsonb, tags int[], until timestamptz, cc char(3), took interval);
INSERT INTO shop."Orders" VALUES
  ('00000000-0000-0000-0000-000000000001', 'a', 'NaN', '{"user": {"id": 1}}', '{1}', 'infinity', 'DE', '1 day'),
  ('00000000-0000-0000-0000-000000000001', 'A', 0.1234567890123456789012, 'null', NULL, '2020-01-01', 'US', '90 minutes');
"""


@pytest.mark.parametrize("more", [[], ["--failed-rows", "rows.jsonl"]], ids=["in the database", "streamed"])
def test_postgres_types(postgres, more):
    postgres.run(SHOP)
    suite = """checks: [unique: id, format: {field: id, is: uuid}, unique: code, accepted_values: {field: code, values: [a]}, not_null: total,
      between: {field: total, max: 0.1234567890123456789011}, not_null: extra, not_null: extra.user.id, not_null: tags, not_future: until,
      length: {field: cc, max: 2}, satisfies: "took < INTERVAL '2 hours'"]"""
    run = check(postgres.url, suite, "--table", "shop.Orders", *more)
    assert failed_rows(run) == {
        "unique(id)": 1,
        "format(id)": 0,
        "unique(code)": 0,
        "accepted_values(code)": 1,
        "not_null(total)": 1,
        "between(total)": 1,
        "not_null(extra)": 1,
        "not_null(extra.user.id)": 1,
        "not_null(tags)": 1,
        "not_future(until)": 1,
        "length(cc)": 0,
        "satisfies(took)": 1,
    }
    records = [each["source_records"][0] for each in run.table["anomalies"] if each["type"] == "record"]
    assert len(records) == 2 and all(set(record) == {"values", "highlight"} for record in records)
    first = next(record["values"] for record in records if record["values"]["code"] == "a")
    assert (first["total"], first["extra"], first["tags"], first["took"]) == (None, {"user": {"id": 1}}, [1], "1d")


def test_row_rules_are_one_query(postgres):
    postgres.run(
        "DROP TABLE IF EXISTS many; CREATE TABLE many AS SELECT n, n::text AS s FROM generate_series(1, 1000) n; SELECT pg_stat_force_next_flush()"
    )
    suite = "checks: [not_null: n, not_null: s, between: {field: n, min: 1}, matches: {field: s, pattern: '\\d+'}, aggregate: {field: n, of: sum, min: 1}, unique: n]"
    assert check(postgres.url, suite, "--table", "many").status == 0
    scans = "SELECT seq_scan FROM pg_stat_user_tables WHERE relname = 'many'"
    wait_until(lambda: postgres.run(scans) != "0")
    assert postgres.run(scans) == "2"


def test_a_query_is_read_only(postgres):
    assert (
        check(
            postgres.url,
            "checks: [unique: n]",
            "--query",
            "SELECT n / 2 AS n FROM generate_series(1, 4) n -- halves\n;",
        ).checks[0]["failed_rows"]
        == 1
    )
    postgres.run("CREATE SEQUENCE IF NOT EXISTS counter")
    assert "read-only" in check(postgres.url, "checks: [unique: n]", "--query", "SELECT nextval('counter') AS n").err


def test_a_files_keys_in_a_database(postgres):
    postgres.run(
        "DROP TABLE IF EXISTS users; CREATE TABLE users AS SELECT n::numeric AS id FROM generate_series(1, 5) n"
    )
    run = check(
        [write("orders.csv", "user_id\n3.0\n9\n"), f"users={postgres.url}"],
        "checks: [exists_in: {field: user_id, table: users, to: id}]",
    )
    assert (run.status, run.checks[0]["failed_rows"]) == (1, 1)


def test_passwords_come_from_anywhere_and_appear_nowhere(postgres):
    bare = postgres.url.replace(f":{postgres.password}", "")
    Path(write("pgpass", f"*:*:*:*:{postgres.password}\n")).chmod(0o600)
    arguments = ["checks: [not_null: n]", "--query", "SELECT 1 AS n", "--report", "r.html"]
    runs = [
        check(postgres.url, *arguments),
        check(f"{bare}?password={postgres.password}", *arguments),
        check(bare, *arguments, env={"PGPASSWORD": postgres.password}),
        check(bare, *arguments, env={"PGPASSFILE": "pgpass"}),
    ]
    assert [run.status for run in runs] == [0] * 4
    for url, says in [
        (postgres.url.replace("analyst", "nobody"), "password authentication failed"),
        (postgres.url.replace(str(postgres.port), str(free_port())), "Connection refused"),
        (postgres.url.replace(postgres.password, f"{postgres.password}%zz"), "percent-encoded"),
        (postgres.url, 'relation "absent" does not exist'),
    ]:
        runs.append(check(url, "checks: [not_null: n]", "--table", "absent"))
        assert runs[-1].status == 2 and says in runs[-1].err
    assert postgres.password not in "".join(map(repr, runs)) + Path("r.html").read_text() + Path(
        ".sluice/history.db"
    ).read_bytes().decode(errors="replace")


def test_one_missing_table_stops_no_other(postgres):
    run = check(
        None,
        {
            "tables": {
                name: {"source": postgres.url, "query": f"SELECT {value} AS n", "checks": [{"not_null": "n"}]}
                for name, value in (("a", "absent"), ("b", "1"))
            }
        },
    )
    assert [table["checks"][0]["status"] for table in run.json["tables"]] == ["error", "passed"]


SLEEPING = "FROM pg_stat_activity WHERE wait_event = 'PgSleep'"


@pytest.mark.parametrize("blow", ["interrupt", "disconnect"])
def test_a_long_query_that_is_cut_short(postgres, blow):
    command = [SLUICE, "check", postgres.url, "--query", "SELECT pg_sleep(60)::text AS n", "--not-null", "n"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    wait_until(lambda: postgres.run(f"SELECT count(*) {SLEEPING}") == "1")
    if blow == "interrupt":
        process.send_signal(signal.SIGINT)
    else:
        postgres.run(f"SELECT pg_terminate_backend(pid) {SLEEPING}")
    error = process.communicate(timeout=20)[1]
    assert (process.returncode, True) == (
        (-signal.SIGINT, "interrupted" in error) if blow == "interrupt" else (2, "connection" in error)
    ), error
    wait_until(lambda: postgres.run(f"SELECT count(*) {SLEEPING}") == "0", seconds=10)


def sqlite_file(script):
    with closing(sqlite3.connect("shop.db")) as database:
        database.executescript(script)
    return "sqlite:///shop.db"


def test_sqlite_columns_of_mixed_classes():
    url = sqlite_file("CREATE TABLE t (v); INSERT INTO t VALUES (1), ('1'), (1.0), (x'31'), ('many'), (''), (NULL)")
    run = check(url, "checks: [unique: v, not_null: v, between: {field: v, min: 1}]", "--table", "t")
    assert failed_rows(run) == {"unique(v)": 1, "not_null(v)": 1, "between(v)": 3}
    assert "no such table" in check(url, "checks: [unique: v]", "--table", "u").err
    assert "not a database" in check(url, "checks: [unique: v]", "--table", "t", "--publish", "out.csv").err
    assert check("sqlite:///absent.db", "checks: [unique: v]", "--table", "t").status == 2
    assert not Path("absent.db").exists()
    assert "hush" not in repr(check(f"{url}?password=hush", "checks: [unique: v]", "--table", "t"))


def test_any_adbc_driver():
    sqlite_file("CREATE TABLE t (id, note); INSERT INTO t VALUES (1, 'a'), (1, 'b'), (NULL, 'c')")
    run = check(
        "file:shop.db",
        "checks: [unique: id, not_null: {field: id, anomaly_message_field: note}]",
        "--driver",
        "sqlite",
        "--table",
        "t",
    )
    assert failed_rows(run) == {"unique(id)": 1, "not_null(id)": 1}
    assert run.table["anomalies"][0]["failed_checks"][0]["message"] == "c"


SQL_SUITE = """tables:
  orders:
    checks:
      - not_null: order_total
      - unique: order_id
      - accepted_values: {field: Status, values: ["won't ship"], filter: '"kg [net]" > 1'}
      - exists_in: {field: order_id, table: user, to: id}
      - aggregate: {field: order_total, of: sum, min: 0, name: "a\\n; DROP TABLE orders"}
  user: {}
"""
SQL_TABLES = """DROP TABLE IF EXISTS orders; DROP TABLE IF EXISTS "user"; CREATE TABLE "user" AS SELECT 1 AS id;
CREATE TABLE orders AS SELECT * FROM (VALUES (1, 5, 'won''t ship', 2), (1, NULL, 'x', 2), (2, 1, 'x', 0)) AS v (order_id, order_total, "Status", "kg [net]");"""


def test_printed_sql_reads_well_and_runs(postgres):
    write("sluice.yaml", SQL_SUITE)
    script = sluice("sql").out
    assert "SELECT * FROM orders WHERE order_total IS NULL;" in script
    assert "SELECT order_id, COUNT(*) AS copies FROM orders GROUP BY order_id HAVING COUNT(*) > 1;" in script
    assert postgres.run(SQL_TABLES + script).split() == ["1||x|2", "1|2", "1||x|2", "2|1|x|0", "6"]
    with duckdb.connect() as database:
        database.execute(SQL_TABLES)
        assert [
            len(database.sql(query).fetchall()) for query in sluice("sql", "--dialect", "duckdb").out.split(";\n")[:-1]
        ] == [1] * 5
    assert "`Status` IN ('won\\'t ship')" in sluice("sql", "--dialect", "spark").out

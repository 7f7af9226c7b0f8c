"""The `sql` rule: where it runs, what types it sees, and what it may neither reach nor show."""

import json
import random
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

from support.command import SLUICE, check, sluice, write
from support.service import Service
from support.waiting import wait_until

SECRET = "canary-771"


def suite_of(queries, tables=None, **keys):
    checks = [{"sql": query} for query in ([queries] if isinstance(queries, str | dict) else queries)]
    return {"tables": {"t": {"source": "t.csv", "checks": checks, **keys}, **(tables or {})}}


def ask(queries, *arguments, tables=None, tuning="default", **keys):
    return check(None, suite_of(queries, tables, **keys), "--no-history", *arguments, tuning=tuning)


def counts(run):
    return [each.get("failed_rows", each.get("error")) for each in run.checks]


def shown(run, anomaly=0):
    return [record["values"] for record in run.table["anomalies"][anomaly]["source_records"]]


def test_each_column_has_the_narrowest_type_that_loses_nothing():
    columns = {
        "BIGINT": ["1", "NA", "-20"],
        "DECIMAL(10,3)": ["1", "0.125", "1.5e1"],
        "HUGEINT": ["1", "12345678901234567890", ""],
        "DOUBLE": ["1e-300", "2.5", "1"],
        "VARCHAR": ["7", "007", "8"],
        "BOOLEAN": ["true", "FALSE", "null"],
        "DATE": ["2026-01-01", "", "1969-12-31"],
        "TIMESTAMP WITH TIME ZONE": ["2026-01-01", "2026-01-01T10:00:00+02:00", "2026-01-01 09:00"],
        "TIME": ["09:30", "23:59:59", ""],
    }
    names = [f"c{i}" for i in range(len(columns))]
    write("t.csv", "".join(",".join(row) + "\n" for row in [names, *zip(*columns.values(), strict=True)]))
    run = ask(
        [
            f"SELECT DISTINCT {', '.join(f'typeof({name}) AS t{name}' for name in names)} FROM t",
            f"SELECT {', '.join(names)} FROM t WHERE c4 = '007'",
        ],
        tuning="tiny",
    )
    assert list(shown(run)[0].values()) == list(columns)
    assert list(shown(run, 1)[0].values()) == [
        *(None, 0.125, 12345678901234567890, 2.5, "007", False, None, "2026-01-01T08:00:00Z", "23:59:59")
    ]


def test_the_last_value_counts_and_so_does_a_column_that_is_not_named():
    write("t.csv", "a,b,none\n" + "1,1.0,\n" * 5000 + "0.001,1.00,\n")
    queries = [
        "SELECT a FROM t WHERE a < 1 AND a > 0",
        "SELECT DISTINCT * EXCLUDE (a) FROM t",
        "SELECT * FROM t AS u (x, y) WHERE y > x",
        "SELECT 1 FROM t WHERE none < 0 OR none LIKE 'a%'",
    ]
    assert counts(ask(queries, tuning="avx2")) == [1, 1, 1, 0]


def test_an_unread_spelling_is_an_error_only_where_it_is_used():
    write("t.csv", 'id,price,day\n1,"1.200,50",31/01/2026\n2,"900,25",01/02/2026\n')
    queries = [
        "SELECT * FROM t WHERE id = 1",
        "SELECT id FROM t WHERE price > 1000",
        "SELECT id FROM t WHERE day < '2026-02-01'",
        "SELECT * FROM t EXCEPT SELECT * FROM t",
    ]
    unused, price, day, whole = counts(ask(queries))
    assert unused == 1 and 'decimal: ","' in price and "date_format" in day and "spelling" in whole
    assert counts(ask(queries, decimal=",", thousands=".", date_format="%d/%m/%Y")) == [1, 1, 1, 0]
    assert counts(ask("SELECT id FROM t WHERE price > '5'", types={"price": "text"})) == [1]
    assert "2 values that cannot be read as an integer" in counts(ask(queries[1], types={"price": "integer"}))[0]


def test_a_doubtful_word_takes_the_reading_that_closes_the_gate():
    write("t.csv", "id,country\n1,US\n2,NA\n")
    queries = ["SELECT id FROM t WHERE country IS NULL", "SELECT id FROM t WHERE country <> 'US'"]
    assert counts(ask(queries)) == [1, 1]
    assert counts(ask(queries, null_values=[])) == [0, 1]


@pytest.mark.parametrize("zone", ["Asia/Tokyo", "+09:00"])
def test_times_follow_now_and_the_timezone(zone):
    write("t.csv", "seen\n2027-01-01 08:59\n2027-01-01 09:01\n")
    queries = ["SELECT * FROM t WHERE seen > now()", "SELECT * FROM t WHERE seen::date = current_date"]
    assert counts(ask(queries, timezone=zone)) == [1, 2]


def test_random_queries_agree_with_duckdb():
    draw = random.Random(15)
    rows = [
        f"{n},{draw.randrange(900)},{draw.choice(['', draw.randrange(-999, 9999) / 100])},name {draw.random()}\n"
        for n in range(20_000)
    ]
    write("t.csv", "id,k,amount,label\n" + "".join(rows))
    oracle = duckdb.connect()
    oracle.sql("CREATE TABLE t AS FROM read_csv('t.csv', types={'amount': 'DECIMAL(9,2)'})")
    oracle.sql("CREATE TABLE u AS SELECT k, sum(amount) + k % 7 // 6 AS total FROM t GROUP BY k")
    oracle.sql("COPY u TO 'u.parquet'")
    queries = [
        f"SELECT * FROM t WHERE amount < {draw.randrange(50)} AND label LIKE '%{draw.randrange(9)}'",
        "SELECT k FROM t JOIN u USING (k) GROUP BY k, total HAVING sum(amount) <> total",
        "SELECT a.* FROM t a JOIN t b ON a.id = b.k AND a.label < b.label",
        "(SELECT id FROM t LIMIT 5) UNION ALL SELECT k FROM t UNION ALL SELECT id FROM t WHERE id IN (SELECT k FROM t)",
        "SELECT * FROM t QUALIFY amount > lag(amount) OVER (PARTITION BY k ORDER BY id) ORDER BY id DESC",
    ]
    expected = [len(oracle.sql(query).fetchall()) for query in queries]
    runs = [
        check(None, suite_of(queries, {"u": {"source": "u.parquet"}}), "--no-history", *options, env=variables)
        for options, variables in [(["--threads", 1], {}), (["--threads", 4], {"SLUICE_BLOCK_BYTES": "4096"})]
    ]
    assert counts(runs[0]) == counts(runs[1]) == expected and all(expected)
    assert [shown(runs[0], i) for i in range(3)] == [shown(runs[1], i) for i in range(3)]
    assert [int(row["id"]) for row in shown(runs[1], 4)] == [row[0] for row in oracle.sql(queries[4]).fetchmany(10)]


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ({"query": "DELETE FROM t"}, "must be a SELECT"),
        ({"query": "SELECT 1; SELECT 2"}, "one statement"),
        ({"query": "SELECT 1) AS a, (SELECT 2"}, "bracket"),
        ({"query": "SELECT * FROM 't.csv'"}, "only the suite's tables"),
        ({"query": "SELECT * FROM t, main.t"}, "only the suite's tables"),
        ({"query": "SELECT extract(year FROM id) FROM t WHERE id IS DISTINCT FROM (SELECT 1 FROM tt)"}, '"tt"'),
        ({"query": "SELECT * FROM t", "filter": "id > 1"}, 'no key "filter"'),
        ({"query": "SELECT query_to_xml('SELECT 1', true, true, '') FROM t"}, "cannot use query_to_xml"),
        ({"query": "SELECT * FROM (DESCRIBE t)"}, "only a SELECT"),
        ({"query": 'SELECT * FROM t WHERE id > year("now"())'}, "does not follow `--now`"),
        ({"query": "SELECT * FROM t WHERE id > localtimestamp"}, "does not follow `--now`"),
        ({"query": "SELECT * FROM t WHERE id > DATE 'yesterday'"}, "does not follow `--now`"),
        ({"query": "SELECT * FROM t", "on_fail": "quarantine"}, "no rows to quarantine"),
    ],
)
def test_what_is_refused_before_any_row_is_read(keys, says):
    write("t.csv", "id\n1\n")
    run = ask(keys)
    assert run.status == 2 and says in run.err, run


def test_a_query_reaches_no_file_server_or_setting():
    write("t.csv", "id\n1\n")
    write("other.txt", SECRET)
    with closing(socket.create_server(("127.0.0.1", 0))) as mock:
        run = ask(
            [
                "SELECT * FROM read_text('other.txt')",
                f"SELECT * FROM read_csv('http://127.0.0.1:{mock.getsockname()[1]}/a.csv')",
                "SELECT * FROM query('SELECT 1')",
                "SELECT * FROM duckdb_settings()",
                "SELECT 1 WHERE EXISTS (SUMMARIZE pg_settings)",
                "SELECT system.main.current_setting('temp_directory')",
            ]
        )
        mock.setblocking(False)
        with pytest.raises(BlockingIOError):
            mock.accept()
    assert all("only the suite's tables" in error for error in counts(run)) and SECRET not in run.out


@pytest.mark.parametrize("other", ["id\n", "id,x\n1,2\n3\n"])
def test_an_empty_or_malformed_table_closes_the_gate(other):
    write("t.csv", "id\n3\n")
    write("u.csv", other)
    assert ask("SELECT * FROM t JOIN u USING (id)", "--table", "t", tables={"u": {"source": "u.csv"}}).status == 1


def test_what_quarantine_leaves_must_pass_too():
    write("t.csv", "id,parent,ok\n1,,\n2,1,y\n3,,y\n")
    suite = suite_of("SELECT * FROM t WHERE parent NOT IN (SELECT id FROM t)", publish="a.csv", quarantine="b.csv")
    suite["tables"]["t"] |= {"max_quarantined": "50%"}
    suite["tables"]["t"]["checks"].append({"not_null": {"fields": "ok", "on_fail": "quarantine"}})
    run = check(None, suite, "--no-history")
    assert (run.status, counts(run)[0]) == (1, 1) and not Path("a.csv").exists()


def test_a_variable_stays_inside_its_quotes():
    write("t.csv", "id,name\n1,o'x\n2,b\n")
    assert counts(ask("SELECT * FROM t WHERE name = '${WHO}'", "--var", "WHO=o'x")) == [1]


def test_a_mask_leaves_only_counts():
    write("t.csv", f"id,email\n1,{SECRET}\n")
    queries = [f"SELECT upper(email) AS x FROM t WHERE email = '{SECRET}'", "SELECT 1 FROM t WHERE email::int > 0"]
    for run in (ask(queries, masked="email"), ask(queries, "--mask", "email")):
        assert counts(run)[0] == 1 and "has a mask" in counts(run)[1]
        assert SECRET not in (run.out + run.err).lower()
        assert "rows are not shown" in run.checks[0]["notes"][0]
    assert SECRET in sluice("sql", "--suite", "suite.yaml").out
    assert SECRET not in sluice("sql", "--suite", "suite.yaml", "--mask", "email").out


def test_a_waiver_holds_and_a_later_mask_hides_stored_rows():
    write("t.csv", "id\n1\n")
    write("u.csv", f"id,email\n1,{SECRET}\n")
    query = {"name": "leak", "query": "SELECT upper(email) AS x FROM u"}

    def scan(**keys):
        tables = {"u": {"source": "u.csv", **keys}}
        return check(None, suite_of(query, tables) | {"history": "past.db", "keep_records": "9d"})

    def stored():
        with closing(sqlite3.connect("past.db")) as history:
            return "".join(history.iterdump()).lower()

    assert scan().status == 1 and SECRET in stored()
    waiving = sluice("waive", "leak", "--suite", "suite.yaml", "--table", "t", "--until", "2099-01-01", "--reason", "x")
    assert waiving.status == 0, waiving
    assert scan(masked="email").checks[0]["status"] == "waived" and SECRET not in stored()
    write("u.csv", "id,email\n1,a\n2,b\n")
    assert scan(masked="email").status == 1


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_it_runs_in_the_database_with_the_suites_names(database, request):
    script = """
        DROP TABLE IF EXISTS t; DROP TABLE IF EXISTS u;
        CREATE TABLE t (id integer, note text); INSERT INTO t VALUES (1, 'a'), (2, '-'), (3, 'c');
        CREATE TABLE u (id integer, note text); INSERT INTO u VALUES (2, 'x'), (3, 'y'), (4, 'z');"""
    if database == "sqlite":
        with closing(sqlite3.connect("shop.db")) as connection:
            connection.executescript(script)
        source, only_there = "sqlite:///shop.db", "sqlite_version() > '3' AND date('now') = '2027-01-01'"
    else:
        server = request.getfixturevalue("postgres")
        server.run(script)
        source, only_there = server.url, "pg_backend_pid() > 0 AND now() = '2027-01-01 00:00Z'"
    # Each has the other's name in the database.
    keys = {
        "source": source,
        "table": "u",
        "tables": {"u": {"source": source, "query": "SELECT * FROM t WHERE id < 3"}},
    }
    run = ask(f'SELECT t.id, u.note FROM T JOIN "u" ON t.id = u.id WHERE {only_there}', **keys)
    assert counts(run) == [1] and shown(run) == [{"id": 2, "note": "-"}], run
    keys["tables"]["u"]["null_values"] = ["-"]
    missing = "SELECT * FROM u WHERE note IS NULL"
    refusal, elsewhere = counts(ask([missing, {"query": missing, "run_in": "duckdb"}], **keys))
    assert "cannot apply `null_values` to u.note" in refusal and "run_in: duckdb" in refusal and elsewhere == 1
    assert ask("WITH gone AS (DELETE FROM t RETURNING id) SELECT * FROM gone", **keys).status == 2


def test_it_spills_past_the_memory_limit():
    write("t.csv", "id\n1\n")
    query = "SELECT i FROM t, range(700000) r(i) GROUP BY i, repeat('x', 200) || i HAVING count(*) > 1 OR i < 3"
    assert counts(ask(query, "--memory-limit", "64MB")) == [3]


def test_it_can_be_cancelled_and_leaves_no_folder():
    write("t.csv", "id\n1\n")
    write("suite.yaml", json.dumps(suite_of("SELECT i FROM t, range(1000000000000) r(i) WHERE hash(i) = id")))
    Path("tmp").mkdir()
    command = [SLUICE, "check", "--suite", "suite.yaml", "--no-history"]
    with subprocess.Popen(command, env={"TMPDIR": "tmp"}, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: any(Path("tmp").iterdir()))
            process.send_signal(signal.SIGINT)
            assert process.wait(60) != 0
        finally:
            process.kill()
    assert not any(Path("tmp").iterdir())


def test_an_editor_may_query_only_unmasked_tables_outside_a_database():
    write("t.csv", "id\n1\n")
    write("u.csv", "email\na\n")
    suite = "tables:\n  t: {source: t.csv}\n  d: {source: 'sqlite:///shop.db'}\n  u:\n    source: u.csv\n"
    write("sluice.yaml", suite)
    with Service() as service:

        def post(query, path):
            return service.request("POST", path, {"table": "t", "rule": "sql", "query": query})

        assert post("SELECT * FROM T", "checks/validate").status == 200
        for text, query, says in [
            (suite, "SELECT * FROM D", "in a database"),
            (suite, "SELECT * FROM absent", "no table named"),
            (suite + "    masked: email\n", "SELECT * FROM t", "masked"),
        ]:
            write("sluice.yaml", text)
            for path in ("checks", "checks/validate"):
                reply = post(query, path)
                assert (reply.status, reply.json["key"]) == (400, "query") and says in reply.json["error"], reply


@pytest.mark.parametrize("order", ["theirs(); ours(); theirs()", "ours(); theirs(); ours()"])
def test_it_works_beside_pythons_own_duckdb(order):
    write("t.csv", "id\n1\n2\n")
    script = f"""
def ours():
    import sluice
    assert sluice.check("t.csv", [sluice.sql("SELECT * FROM t WHERE id > 1")]).checks[0].failed_rows == 1
def theirs():
    import duckdb
    assert duckdb.sql("SELECT sum(id) FROM 't.csv'").fetchall() == [(3,)]
{order}"""
    subprocess.run([sys.executable, "-c", script], check=True)

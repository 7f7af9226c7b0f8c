"""ADBC drivers whose engines are unlike PostgreSQL, and SQLite's own quirks."""

import sqlite3
import subprocess
from contextlib import closing

import pytest

from support.command import ROOT, by_name, check, failed_rows
from support.servers import BIN


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    library = tmp_path_factory.mktemp("driver") / "libdriver.so"
    libraries = BIN.parent / "lib"
    source = ROOT / "tests" / "data" / "adbc_driver.cc"
    flags = ["-std=c++20", "-shared", "-fPIC", f"-I{BIN.parent}/include", f"-L{libraries}", f"-Wl,-rpath,{libraries}"]
    subprocess.run(
        [next(BIN.glob("*-linux-gnu-g++")), *flags, source, "-o", library, "-larrow", "-ladbc_driver_sqlite"],
        check=True,
    )
    return library


def make(script):
    with closing(sqlite3.connect("shop.db")) as database:
        database.executescript(script)


NOTES = "CREATE TABLE notes (id, note); INSERT INTO notes VALUES (1, 'a'), (2, NULL), (2, 'c')"


@pytest.mark.parametrize("env", [{}, {"QUOTE_AS": "'"}], ids=["names", "strings"])
def test_a_driver_with_arrow_whose_double_quotes_make(driver, env):
    make(NOTES)
    suite = [{"not_null": "note"}, {"unique": "id"}]
    run = check("file:shop.db", suite, "--driver", driver, "--query", "SELECT * FROM notes", env=env)
    assert (run.status, failed_rows(run)) == (1, {"not_null(note)": 1, "unique(id)": 1})


@pytest.mark.parametrize(
    ("key", "value", "status"),
    [
        ("ARROW:extension:metadata", '{"type_name": "numeric", "vendor_name": "Other"}', 2),
        ("ARROW:FLIGHT:SQL:TYPE_NAME", "DECIMAL(50, 2)", 2),
        ("ARROW:FLIGHT:SQL:TYPE_NAME", "VARCHAR", 0),
    ],
)
def test_numbers_that_come_as_text_are_refused(driver, key, value, status):
    make("CREATE TABLE t (n TEXT, id); INSERT INTO t VALUES ('1.0', 1), ('1.00', 2)")
    arguments = ["--driver", driver, "--table", "t"]
    env = {"METADATA_KEY": key, "METADATA_VALUE": value}
    run = check("file:shop.db", [{"unique": "n"}], *arguments, env=env)
    assert run.status == status and ("cast it in a `query`" in run.err) == (status == 2)
    assert check("file:shop.db", [{"unique": "id"}], *arguments, env=env).status == 0


def test_json_that_is_labelled_so_is_read_value_by_value(driver):
    make("CREATE TABLE t (n TEXT); INSERT INTO t VALUES ('1.0'), ('1.00')")
    env = {"METADATA_KEY": "ARROW:extension:name", "METADATA_VALUE": "arrow.json"}
    run = check("file:shop.db", [{"unique": "n"}], "--driver", driver, "--table", "t", env=env)
    assert (run.status, run.checks[0]["failed_rows"]) == (1, 1)


def test_the_postgres_driver_by_its_path(postgres):
    query = """SELECT * FROM (VALUES (1200::numeric, 900::numeric, 'NaN'::numeric, 1.0, 'infinity'::date, '["x"]'::jsonb),
               (1, 2, 3, 1.00, '2020-01-01', '["y"]')) AS v (a, b, c, d, e, f)"""
    suite = [
        {"satisfies": "a <= b"},
        {"not_null": "c"},
        {"unique": "d"},
        {"not_future": "e"},
        {"rejected_values": {"field": "f", "values": ["x"]}},
    ]
    run = check(postgres.url, suite, "--query", query, "--driver", BIN.parent / "lib" / "libadbc_driver_postgresql.so")
    assert by_name(run.checks, "status") == {
        "satisfies(a, b)": "failed",
        "not_null(c)": "failed",
        "unique(d)": "failed",
        "not_future(e)": "failed",
        "rejected_values(f)": "error",
    }


def test_a_timeout_stops_an_endless_sqlite_query():
    make(NOTES)
    query = "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT max(n) AS n FROM r"
    run = check("sqlite:///shop.db", [{"not_null": "n"}], "--query", query, "--timeout", "1s")
    assert run.status == 2 and "timed out after 1 second" in run.err and "`timeout`" in run.err


def test_a_sqlite_lock_that_outlasts_the_timeout():
    make(NOTES)
    with closing(sqlite3.connect("shop.db")) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        run = check("sqlite:///shop.db", [{"not_null": "id"}], "--table", "notes", "--timeout", "1s")
    assert run.status == 2 and "after 1 second while the database is locked; `timeout`" in run.err


def test_a_result_whose_types_are_not_the_probes():
    rows = "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 1100) SELECT n, 'x' FROM r"
    # Asked for `id` alone, SQLite reads the index, which starts with the text.
    make(
        f"CREATE TABLE t (id, wide TEXT); INSERT INTO t {rows}; INSERT INTO t VALUES ('a', 'x'); CREATE INDEX i ON t (id DESC)"
    )
    run = check("file:shop.db", [{"unique": "id"}], "--driver", "sqlite", "--table", "t")
    assert run.status == 2 and 'first gave column "id" as integer, and then as text' in run.err


def test_a_sqlite_view_may_write_a_string_in_double_quotes():
    make(f"""{NOTES}; CREATE VIEW first AS SELECT id, "text" AS kind FROM notes WHERE note = "a" """)
    suite = [{"accepted_values": {"field": "kind", "values": ["text"]}}]
    for selection in (["--table", "first"], ["--query", """SELECT "kind" /* " */ FROM "first" WHERE '"' <> ''"""]):
        run = check("sqlite:///shop.db", suite, *selection)
        assert (run.status, run.table["rows"]) == (0, 1)
    mistyped = check("sqlite:///shop.db", suite, "--query", 'SELECT "text" AS kind FROM first')
    assert mistyped.status == 2 and "no such column" in mistyped.err

"""A variable's value stays inside the quotes that it was written in."""

import json
import sqlite3
from contextlib import closing

import pytest

from support.command import check, write

HOSTILE = "x' OR 'a' = 'a"


@pytest.mark.parametrize(
    "expression",
    [
        "-- today's rows\nv = '${V}'",
        "\"owner's\" = 'o' AND v = '${V}'",
        "`owner's` = 'o' AND v = '${V}'",
        "v <> 'it''s' AND v = '${V}' -- ${UNSET}",
    ],
)
def test_a_value_stays_text_in_a_filter(expression):
    write("t.csv", f"v,owner's\n{HOSTILE},o\nother,o\n")
    run = check("t.csv", [{"row_count": {"min": 1, "filter": expression}}], "--var", f"V={HOSTILE}")
    assert run.checks[0]["observed"] == 1, run


def test_a_value_stays_a_name():
    write("t.csv", '"a"" = 1 OR ""b",b\n1,1\n2,1\n')
    run = check("t.csv", [{"row_count": {"min": 1, "filter": '"${C}" = 1'}}], "--var", 'C=a" = 1 OR "b')
    assert run.checks[0]["observed"] == 1, run


def test_a_value_outside_quotes_is_whole_tokens():
    write("t.csv", "n\n1\n9\n")
    suite = [{"row_count": {"min": 0, "filter": "n > 0-${N} AND n IN (${LIST})"}}]
    assert check("t.csv", suite, "--var", "N=-5", "--var", "LIST=1, 9").checks[0]["observed"] == 1
    for value in ("1 --", '"', "'"):
        run = check("t.csv", suite, "--var", f"N={value}", "--var", "LIST=1")
        assert run.status == 2 and "could change how the rest" in run.err


def rows_of(source, query, value, **more):
    suite = {"source": source, "query": query, "checks": [{"row_count": {"min": 0}}], **more}
    return check(None, json.dumps(suite), "--var", f"V={value}")


def test_a_value_stays_text_in_a_query():
    with closing(sqlite3.connect("t.db")) as database, database:
        database.execute("CREATE TABLE t (v)")
        database.executemany("INSERT INTO t VALUES (?)", [(HOSTILE,), ("other",)])
    query = "SELECT * FROM t /* it's */ WHERE v = '${V}'"
    assert rows_of("sqlite:///t.db", query, HOSTILE).table["rows"] == 1
    assert "backslash" in rows_of("t.db", query, "x\\' OR 1 = 1 -- ", driver="adbc_driver_sqlite").err


@pytest.mark.parametrize("text", ["E'${V}'", "'${V}'", "$q$ ${V}$q$"])
def test_a_value_stays_text_in_postgres(text, postgres):
    value = "x\\' OR true -- "
    query = f"SELECT 1 AS n WHERE E'\\'' <> $$'$$ OR false UNION ALL SELECT 2 WHERE length({text}) < 3"
    run = rows_of(postgres.url, query, value)
    assert (run.status, run.table["rows"]) == (0, 0), run
    assert rows_of(postgres.url, query, "x").table["rows"] == 1

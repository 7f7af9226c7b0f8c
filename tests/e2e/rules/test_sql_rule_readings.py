"""The `sql` rule gives no verdict on a column that it would misread."""

import json
import sqlite3
from contextlib import closing

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import sluice
from support.command import check, write


def outcomes(queries, tables=None, source="t.csv", **keys):
    suite = {"tables": {"t": {"source": source, "checks": [{"sql": query} for query in queries], **keys}}}
    suite["tables"] |= tables or {}
    run = check(None, suite, "--no-history")
    return [each.get("failed_rows", each.get("error")) for each in run.checks]


def sqlite_file(script):
    with closing(sqlite3.connect("shop.db")) as connection:
        connection.executescript(script)
    return "sqlite:///shop.db"


@pytest.mark.parametrize("odd", ["-", "unknown", "inf", "05"])
def test_one_odd_cell_does_not_make_numbers_order_as_text(odd):
    write("t.csv", f"paid,total\n100,20\n{odd},{odd}\n")
    ordering = [
        "SELECT * FROM t WHERE paid > total",
        "SELECT * FROM t WHERE paid BETWEEN total AND '999'",
        "WITH u AS (SELECT trim(paid) AS a FROM t) SELECT max(a) FROM u HAVING max(a) = '9'",
        "SELECT * FROM t QUALIFY lag(total) OVER (ORDER BY paid) = 'x'",
        "SELECT * FROM (SELECT * FROM t ORDER BY paid LIMIT 1) WHERE total = 'x'",
    ]
    for error in outcomes(ordering):
        assert f'because of "{odd}"' in error and "`null_values`" in error
    assert outcomes(ordering[:1], null_values=[odd]) == [1]
    assert outcomes(ordering[:1], types={"paid": "text", "total": "text"}) == [0]


def test_codes_can_be_joined_matched_and_shown_in_order():
    write("t.csv", "zip\n01234\n90210\n10001\n")
    queries = [
        "SELECT * FROM t a JOIN t b USING (zip)",
        "SELECT * FROM t WHERE zip LIKE '0%' OR zip = '10001' ORDER BY zip",
        "SELECT * FROM t WHERE length(zip) < 5",
    ]
    assert outcomes(queries) == [3, 2, 0]


def test_text_is_not_rounded_to_meet_a_number_or_a_date():
    write("t.csv", 'n,paid,day,seen,doc\n7,7.4,2026-01-01,2026-01-01 10:00,"{""x"": 7.4}"\n8,08,,-,\n')
    rounding = [
        "SELECT * FROM t WHERE n <> paid",
        "SELECT * FROM t WHERE n IS DISTINCT FROM nullif(paid, '-')",
        "SELECT * FROM t WHERE day <> seen AND seen <> '-'",
        "SELECT * FROM t ANTI JOIN (SELECT paid AS n FROM t) USING (n)",
        "SELECT * FROM t a WHERE NOT EXISTS (SELECT 1 FROM t b WHERE b.paid = a.n)",
        "SELECT * FROM t WHERE n <> (doc ->> 'x')",
    ]
    assert all("would round it" in error for error in outcomes(rounding))
    written = [
        "SELECT 'é' FROM t WHERE n <> paid::DECIMAL(9, 2)",
        "SELECT * FROM t WHERE n <> CAST (paid AS DOUBLE) AND day = '2026-01-01'",
        "SELECT * FROM t WHERE n::TEXT = paid[1]",
    ]
    assert outcomes(written) == [1, 1, 1]


def test_a_list_of_mixed_elements_is_not_used():
    write("t.jsonl", '{"id": 1, "p": [100, 20]}\n{"id": 2, "p": ["-"]}\n')
    used, shown = outcomes(["SELECT * FROM t WHERE p[1] > '50'", "SELECT * FROM t WHERE id = 1"], source="t.jsonl")
    assert "several types" in used and shown == 1


def test_a_masked_odd_cell_is_not_quoted():
    write("t.csv", "paid,total\n100,20\ncanary,1\n")
    (error,) = outcomes(["SELECT * FROM t WHERE paid > '5'"], masked="paid")
    assert "orders t.paid" in error and "canary" not in error


def test_text_of_a_typed_source_stays_text():
    pq.write_table(pa.table({"code": ["1.0", "1.00"], "day": ["2026-01-02", "2026-01-01"]}), "t.parquet")
    queries = ["SELECT code FROM t GROUP BY code HAVING count(*) > 1", "SELECT * FROM t WHERE day > '2026-01-01'"]
    assert outcomes(queries, source="t.parquet") == [0, 1]
    assert "held as text" in outcomes(["SELECT * FROM t WHERE code > '5'"], source="t.parquet")[0]


def test_dates_in_digits_follow_date_format():
    write("t.csv", "day\n31012026\n11022026\n")
    assert outcomes(["SELECT * FROM t WHERE day >= DATE '2026-02-01'"], date_format="%d%m%Y") == [1]


def test_each_column_takes_its_own_reading_of_a_doubtful_word():
    write("t.csv", "country,note\nNA,NA\nUS,x\n")
    assert outcomes(["SELECT * FROM t WHERE country IS NOT NULL AND note IS NULL"]) == [1]


def test_no_nanosecond_is_lost():
    write("t.csv", "a,b,c,d\n10:00:00.000000001,10:00:00,2026-01-01T10:00:00.000000001Z,2026-01-01T10:00:00Z\n")
    queries = ["SELECT * FROM t WHERE a > TIME_NS '10:00:00'", "SELECT * FROM t WHERE epoch_ns(c) > epoch_ns(d)"]
    assert outcomes(queries) == [1, 1]
    assert "finer than a microsecond" in outcomes(queries[1:], timezone="Asia/Tokyo")[0]


@pytest.mark.parametrize("source", ["t.jsonl", "t.parquet"])
def test_a_list_is_a_list(source):
    rows = [{"tags": ["a", "b"], "items": [{"qty": 1}, {"qty": 3}]}, {"tags": [], "items": None}]
    write("t.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    pq.write_table(pa.Table.from_pylist(rows), "t.parquet")
    queries = [
        "SELECT * FROM t WHERE len(tags) = 0",
        "SELECT unnest(tags) FROM t",
        "SELECT 1 FROM t, unnest(items) AS u(item) WHERE item.qty - 2 < 0",
    ]
    assert outcomes(queries, source=source) == [1, 2, 1]


def test_a_subquery_does_not_borrow_the_outer_tables_column():
    write("t.csv", "id\n1\n2\n")
    orphans = ["SELECT * FROM t WHERE id NOT IN (SELECT id FROM u)"]
    assert outcomes(orphans, {"u": {"source": write("u.csv", "id \n1\n")}}) == [1]
    others = {"u": {"source": write("u.csv", "code\n1\n")}}
    assert 'u has no column named "id"' in outcomes(orphans, others)[0]
    assert outcomes(["SELECT * FROM t WHERE NOT EXISTS (SELECT 1 FROM u WHERE code = id)"], others) == [1]


@pytest.mark.parametrize(
    ("query", "keys", "says"),
    [
        ("SELECT * FROM t WHERE day > '2026-02-01'", {"date_format": "%d/%m/%Y"}, "`date_format`"),
        ("SELECT * FROM t WHERE price > 5", {"decimal": ","}, "`decimal`"),
        ("SELECT * FROM t EXCEPT SELECT * FROM t", {"trim": True}, "`trim`"),
        ("SELECT * FROM t WHERE id IN hidden", {}, "cannot have a table after IN"),
    ],
)
def test_a_database_is_not_asked_what_it_would_misread(query, keys, says):
    source = sqlite_file("""
        CREATE TABLE t (id integer, day text, price text); INSERT INTO t VALUES (1, '31/01/2026', '1,5');
        CREATE TABLE hidden (id integer);""")
    refusal, plain = outcomes([query, "SELECT * FROM t WHERE id = 1"], source=source, **keys)
    assert says in refusal and plain == 1


def test_nor_does_a_name_in_sqlites_brackets_borrow():
    source = sqlite_file(
        "CREATE TABLE t (id); CREATE TABLE u (code); INSERT INTO t VALUES (1); INSERT INTO u VALUES (2)"
    )
    (error,) = outcomes(["SELECT * FROM t WHERE id NOT IN (SELECT [id] FROM u)"], {"u": {"source": source}}, source)
    assert 'u has no column named "id"' in error


def test_frames_are_given_by_the_names_in_the_query():
    refunds = pd.DataFrame({"amount": [5, -1]}, index=pd.Index([7, 8], name="order_id"))
    result = sluice.check({"refunds": refunds}, [sluice.sql("SELECT order_id FROM refunds WHERE amount < 0")])
    assert result.anomalies[0].source_records[0].values == {"order_id": 8}

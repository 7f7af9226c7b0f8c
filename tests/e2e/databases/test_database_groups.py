"""Checks of groups, in a database and as `sluice sql` prints them."""

import json

import duckdb
import pytest

import sluice as library
from support.case_files import postgres_script, to_arrow, write_table
from support.command import check, sluice, write
from support.engines import in_duckdb

# The rows of `fine` that fail come first, so they are what a database would give unasked.
PARTNERS = {
    "columns": {"partner": "text", "v": "integer"},
    "rows": [
        *[["fine", None]] * 12,
        *[["fine", n] for n in range(100)],
        *[["o'hara\\", None]] * 3,
        *[[None, None]] * 3,
    ],
}


def in_postgres(postgres, checks, *others):
    suite = {"tables": {"t": {"checks": checks}, **{name: {} for name in others}}}
    return check([f"{name}={postgres.url}" for name in suite["tables"]], suite, "--no-history")


def partners_shown(table):
    return [record["values"]["partner"] for record in table["anomalies"][0]["source_records"]]


@pytest.mark.parametrize("rule", ["not_null", "unique"])
def test_examples_are_of_the_groups_that_fail(rule, postgres):
    checks = [{rule: {"field": "v", "coverage": "80%", "group_by": "partner"}}]
    postgres.run(postgres_script("t", PARTNERS))
    in_engine = library.check(in_duckdb({"t": to_arrow(PARTNERS)}), {"tables": {"t": {"checks": checks}}})
    for table in (in_postgres(postgres, checks).table, in_engine.to_dict()["tables"][0]):
        assert set(partners_shown(table)) == {"o'hara\\", None}
        assert rule == "unique" or len(partners_shown(table)) == 2


def test_a_masked_key_is_in_no_query():
    queries = []
    checks = [{"not_null": {"field": "v", "coverage": "80%", "group_by": "partner"}}]
    suite = {"tables": {"t": {"checks": checks, "masked": ["partner"]}}}
    assert not library.check(in_duckdb({"t": to_arrow(PARTNERS)}, on_query=queries.append), suite).success
    assert queries and not [query for query in queries if "hara" in query]


def test_keys_compare_as_in_a_file(postgres):
    postgres.run("""
        DROP TABLE IF EXISTS t;
        CREATE TABLE t (amount numeric, day date, span interval, bytes bytea, wide numeric, v int);
        INSERT INTO t VALUES (1.0, 'infinity', '1 day', 'a', 1e50, NULL), (1.00, 'infinity', '24 hours', 'a', 1e50, 1),
                             ('NaN', NULL, NULL, NULL, 1e50 + 1, 1), (NULL, NULL, NULL, NULL, 1e50 + 1, 1)""")
    fields = ["amount", "day", "span", "bytes", "wide"]
    checks = [{"not_null": {"field": "v", "coverage": "90%", "group_by": field}} for field in fields]
    table = in_postgres(postgres, checks).table
    found = table["checks"][: len(fields)]
    assert [(each["groups"], each["failed_groups"]) for each in found] == [(2, 1)] * len(fields)
    assert found[0]["worst_groups"][0]["group"] == {"amount": 1}
    assert [len(anomaly["source_records"]) for anomaly in table["anomalies"]] == [1] * len(fields)


def test_more_groups_than_a_batch_holds(postgres):
    postgres.run("""
        DROP TABLE IF EXISTS t, u;
        CREATE TABLE t AS SELECT repeat('k', 1000) || n AS k, n AS v FROM generate_series(1, 20000) AS n;
        CREATE TABLE u AS SELECT k, v + CASE WHEN v IN (1, 19999) THEN v ELSE 0 END AS v FROM t""")
    found = in_postgres(postgres, [{"reconcile": {"of": "sum", "field": "v", "table": "u", "by": "k"}}], "u").checks[0]
    assert found["groups"] == 20000
    assert [group["observed"] for group in found["worst_groups"]] == [19999, 1]


def test_a_number_of_the_other_table_that_is_too_long_fails(postgres):
    postgres.run("""
        DROP TABLE IF EXISTS t, u;
        CREATE TABLE t AS SELECT 1 AS k, 1.0 AS v;
        CREATE TABLE u AS SELECT 1 AS k, v FROM (VALUES (1e50 + 1), (-1e50)) AS r (v)""")
    run = in_postgres(postgres, [{"reconcile": {"of": "sum", "field": "v", "table": "u", "by": "k"}}], "u")
    assert run.checks[0]["status"] == "failed", run


@pytest.mark.parametrize("in_file", ["t", "u"])
def test_the_other_table_may_be_of_another_source(in_file, postgres):
    tables = {
        "t": {"columns": {"k": "integer", "v": "integer"}, "rows": [[1, 5], [2, 7], [2, 1]]},
        "u": {"columns": {"id": "integer", "w": "integer"}, "rows": [[1, 5], [2, 9], [3, 0]]},
    }
    locations = []
    for name, table in tables.items():
        postgres.run(postgres_script(name, table))
        locations.append(f"{name}={write_table(name, table, 'parquet') if name == in_file else postgres.url}")
    checks = [
        {"reconcile": {"of": "sum", "field": "v", "table": "u", "to": "w", "by": "k", "to_by": "id"}},
        {"row_count": {"min": 1, "group_by": "k", "groups_from": "u.id"}},
    ]
    run = check(locations, {"tables": {"t": {"checks": checks}, "u": {}}}, "--no-history")
    assert [[group["group"] for group in each["worst_groups"]] for each in run.checks[:2]] == [[{"k": 2}], [{"k": 3}]]


ORDERS = {"columns": {"g": "text", "v": "integer"}, "rows": [["a", 1], ["a", 1], ["a", 4], ["b", None], [None, 2]]}
LISTED = {"columns": {"g": "text", "v": "integer"}, "rows": [["a", 6], ["c", 3], [None, 2]]}
# Each check, and the rows of the last query that is printed for it.
PRINTED = [
    ({"not_null": {"field": "v", "coverage": "50%", "group_by": "g"}}, {("b", 1, 1)}),
    ({"unique": {"field": "v", "group_by": "g"}}, {("a", 3, 1)}),
    ({"exists_in": {"field": "v", "table": "u", "to": "v", "group_by": "g"}}, {("a", 3, 3)}),
    ({"no_gaps": {"field": "v", "group_by": "g"}}, {("a", 3, 1)}),
    ({"row_count": {"min": 1, "group_by": "g"}}, {("a", 3), ("b", 1), (None, 1)}),
    ({"row_count": {"min": 1, "group_by": "g", "groups_from": "u.g"}}, {("c",)}),
    ({"distinct_count": {"field": "v", "min": 1, "max": 2, "group_by": "g"}}, {("a", 2), ("b", 0), (None, 1)}),
    ({"required_values": {"field": "v", "values": [1, 2], "group_by": "g"}}, {("a", 2, 0), ("b", 0, 0), (None, 0, 1)}),
    ({"aggregate": {"field": "v", "of": "p75", "max": 1, "group_by": "g"}}, {("a", 2.5), ("b", None), (None, 2)}),
    ({"aggregate": {"field": "v", "of": "median", "max": 1}}, {(1.5,)}),
    ({"reconcile": {"of": "sum", "field": "v", "table": "u", "by": "g"}}, {("c", 0, 3)}),
    ({"reconcile": {"of": "count", "table": "u", "by": "g"}}, {("a", 3, 1), ("b", 1, 0), ("c", 0, 1)}),
]


def printed_queries(dialect):
    suite = {"tables": {"t": {"checks": [entry for entry, _ in PRINTED]}, "u": {}}}
    script = sluice("sql", "--suite", write("suite.yaml", json.dumps(suite)), "--dialect", dialect).out
    return [[line for line in section.splitlines() if not line.startswith("--")] for section in script.split("\n\n")]


def test_printed_queries_run(postgres):
    with duckdb.connect() as database:
        for name, table in {"t": ORDERS, "u": LISTED}.items():
            database.from_arrow(to_arrow(table)).create(name)
            postgres.run(postgres_script(name, table))
        last_rows = [[database.sql(query).fetchall() for query in queries][-1] for queries in printed_queries("duckdb")]
    assert list(map(set, last_rows)) == [rows for _, rows in PRINTED]
    for queries, (entry, rows) in zip(printed_queries("postgres"), PRINTED, strict=True):
        found = [postgres.run(query) for query in queries][-1]
        assert set(found.splitlines()) == {"|".join("" if x is None else str(x) for x in row) for row in rows}, entry

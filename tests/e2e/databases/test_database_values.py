"""PostgreSQL gives a file's counts, whether it measures the rows itself or streams them."""

import itertools
import json
import random
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import by_name, check, failed_rows, sluice, write

STREAMED = ["--failed-rows", "rows.csv"]
BOTH_WAYS = pytest.mark.parametrize("more", [[], STREAMED], ids=["in the database", "streamed"])


def counts(run):
    """Each check's failed and asserted rows."""
    assert run.status != 2, run
    return {each["name"]: (each["failed_rows"], each["asserted_rows"]) for each in run.checks}


def satisfying(*expressions):
    return [{"satisfies": expression, "name": expression} for expression in expressions]


def make(postgres, columns, rows):
    postgres.run(f"DROP TABLE IF EXISTS v CASCADE; CREATE TABLE v ({columns}); INSERT INTO v VALUES {rows}")


@BOTH_WAYS
def test_a_constant_can_settle_a_predicate_whose_column_is_null(postgres, more):
    make(postgres, "valid_to date", ", ".join(["('2030-01-01')"] * 7 + ["(NULL)"] * 3))
    early = {"expression": "DATE '2027-01-02' BETWEEN DATE '2029-01-01' AND valid_to", "coverage": "99%"}
    always = "1 = 1 OR valid_to < DATE '2000-01-01'"
    run = check(postgres.url, [{"satisfies": early, "name": "early"}, *satisfying(always)], "--table", "v", *more)
    assert (run.status, counts(run)) == (1, {"early": (10, 10), always: (0, 10)})


def test_random_predicates_with_constants(postgres):
    make(postgres, "a int, b int", "(1, 2), (NULL, 1), (2, NULL), (NULL, NULL), (0, 0)")
    atoms = ["a > 1", "a = 0", "b < 2", "a < b", "1 = 1", "1 = 2", "a IS NULL", "a IN (1, NULL)", "2 / a > 1"]
    dice = random.Random(11)

    def predicate(depth):
        if depth == 0:
            return dice.choice(atoms)
        return f"{dice.choice(['', 'NOT '])}({predicate(depth - 1)} {dice.choice(['AND', 'OR'])} {predicate(dice.randrange(depth))})"

    predicates = sorted({predicate(dice.randint(1, 3)) for _ in range(80)})
    suite = satisfying(*(each for each in predicates if "a" in each or "b" in each))
    found = counts(check(postgres.url, suite, "--table", "v"))
    assert found == counts(check(postgres.url, suite, "--table", "v", *STREAMED))
    assert len(found) == len(suite)
    assert all(failed <= asserted <= 5 for failed, asserted in found.values())


def test_numbers_of_every_pair_of_types(postgres):
    rows = [
        (0.1, 0.1, 0, "0.10"),
        (2.0**24, 2.0**24 + 1, 2**24 + 1, "16777217"),
        (2.0**53, 2.0**53, 2**53 + 1, "0.5"),
        (-(2.0**63), -(2.0**63), -(2**63), "-1"),
        (2.0**63, 2.0**63, 2**63 - 1, "9223372036854775807"),
        (float("inf"), float("-inf"), 1, None),
    ]
    spelled = ", ".join("(" + ", ".join("NULL" if x is None else f"'{x}'" for x in row) + ")" for row in rows)
    make(postgres, "r real, d float8, i bigint, n numeric(30, 2)", spelled)
    r, d, i, n = zip(*rows, strict=True)
    n = pa.array([x and Decimal(x) for x in n], pa.decimal128(30, 2))
    pq.write_table(pa.table({"r": pa.array(r, pa.float32()), "d": d, "i": i, "n": n}), "v.parquet")
    suite = satisfying(
        *(f"{a} {op} {b}" for a, b in itertools.permutations("rdin", 2) for op in ("=", "<")),
        "d <> 9007199254740993",
        "r IN (16777217, 1)",
        "d IN (9007199254740993, 0.1)",
        "abs(r) <> 0.1",
        "abs(i) > 0",
        "-i > 0",
        "i * i * i <> 5",
        "d * 1e300 > 0",
        "coalesce(i, d) = d",
    )
    expected = counts(check("v.parquet", suite))
    assert counts(check(postgres.url, suite, "--table", "v", *STREAMED)) == expected
    overflowing = satisfying("d * 1e300 > 0")
    in_sql = [each for each in suite if each not in overflowing]
    assert counts(check(postgres.url, in_sql, "--table", "v")) == counts(check("v.parquet", in_sql))
    assert counts(check(postgres.url, suite, "--table", "v")) == expected


@BOTH_WAYS
def test_a_bigint_is_not_found_among_doubles_near_it(postgres, more):
    make(postgres, "i bigint, d float8", "(9007199254740993, 9007199254740992), (5, 5)")
    suite = {
        "tables": {"v": {"source": postgres.url, "checks": [{"exists_in": {"field": "i", "table": "v", "to": "d"}}]}}
    }
    assert counts(check(None, suite, *more)) == {"exists_in(i)": (1, 2)}


@BOTH_WAYS
def test_infinity_is_beyond_every_time(postgres, more):
    make(
        postgres,
        "day date, at timestamptz, n numeric",
        "('infinity', 'infinity', 'Infinity'), ('9999-12-31', '9999-12-31 00:00Z', 1), ('-infinity', '-infinity', 2)",
    )
    suite = [
        {"between": {"field": "day", "max": "9999-12-31"}},
        {"between": {"field": "at", "min": "0001-01-01"}},
        {"unique": "day"},
        {"unique": "at"},
        *satisfying("year(day) = 9999", "at - day = at - day", "day + 1 > day", "n - n = 0"),
    ]
    assert failed_rows(check(postgres.url, suite, "--table", "v", *more)) == {
        "between(day)": 1,
        "between(at)": 1,
        "unique(day)": 0,
        "unique(at)": 0,
        "year(day) = 9999": 2,
        "at - day = at - day": 0,
        "day + 1 > day": 0,
        "n - n = 0": 1,
    }


@pytest.mark.parametrize("type_name", ["date", "timestamp", "timestamptz"])
def test_every_function_of_an_infinite_time(postgres, type_name):
    make(postgres, f"d {type_name}", "('infinity'), ('-infinity'), ('2020-01-01')")
    assert counts(check(postgres.url, satisfying("year(d) < 3000"), "--table", "v")) == {"year(d) < 3000": (1, 3)}
    for expression in [
        "month(d) > 0",
        "day(d) > 0",
        "year(coalesce(d, d)) > 0",
        "d - d = d - d",
        "d + INTERVAL '1 day' > d",
        "CAST(d AS DATE) - DATE '2020-01-01' < 5",
        "CAST(d AS TIMESTAMP) < TIMESTAMP '2021-01-01 00:00:00'",
        "length(CAST(d AS TEXT)) < 11",
    ]:
        arguments = [postgres.url, satisfying(expression), "--table", "v"]
        assert counts(check(*arguments)) == counts(check(*arguments, *STREAMED)), expression


@BOTH_WAYS
def test_numbers_of_more_than_38_digits(postgres, more):
    long = "1" * 50
    make(postgres, "id numeric, total numeric", f"({long}, {long}), ({long}2, 1), ({long}.0, 1)")
    suite = [{"not_null": "id"}, {"unique": "id"}, {"between": {"field": "total", "min": 0}}]
    assert counts(check(postgres.url, suite, "--table", "v", *more)) == {
        "not_null(id)": (0, 3),
        "unique(id)": (1, 3),
        "between(total)": (1, 3),
    }


@BOTH_WAYS
def test_inet_money_and_collations_that_meet(postgres, more):
    make(
        postgres,
        'ip inet, price money, a text COLLATE "POSIX", b text COLLATE ucs_basic',
        "('10.0.0.1', '1234.50', 'x', 'x'), ('10.0.0.0/8', '-1', 'x', 'y')",
    )
    suite = [
        {"accepted_values": {"field": "ip", "values": ["10.0.0.1", "10.0.0.0/8"]}},
        {"between": {"field": "price", "min": 0, "max": 1234.5}},
        *satisfying("a = b", "a || b LIKE 'xx'", "coalesce(a, b) = 'x'"),
    ]
    assert counts(check(postgres.url, suite, "--table", "v", *more)) == {
        "accepted_values(ip)": (0, 2),
        "between(price)": (1, 2),
        "a = b": (1, 2),
        "a || b LIKE 'xx'": (1, 2),
        "coalesce(a, b) = 'x'": (0, 2),
    }


@pytest.mark.parametrize("more", [[], STREAMED, ["--failed-rows", "rows.parquet"]], ids=["sql", "csv", "parquet"])
def test_an_unchecked_column_never_matters(postgres, more):
    row = r"""(1, '[1,5)', '{[1,2)}', '2000000000 hours', '{"a": "\u0000"}', ARRAY['"\ud800"'::json], '294276-01-01', 1e60 + 1, '(1,2)')"""
    make(
        postgres,
        "id int, span int4range, spans int4multirange, took interval, extra json, extras json[], at timestamp, n numeric, p point",
        f"{row}, {row}",
    )
    suite = [{"unique": "id"}, {"between": {"field": "id", "min": 2}}, {"not_null": "extra"}]
    run = check(postgres.url, suite, "--table", "v", *more)
    assert counts(run) == {"unique(id)": (1, 2), "between(id)": (2, 2), "not_null(extra)": (0, 2)}
    assert run.table["anomalies"][0]["source_records"][0]["values"]["span"] == "[1,5)"
    assert more != STREAMED or str(10**60 + 1) in Path("rows.csv").read_text()


def test_an_unchecked_column_that_cannot_be_computed(postgres):
    query = "SELECT n, 1 / (n - n) AS broken FROM generate_series(1, 2) n"
    run = check(postgres.url, satisfying("n > 1"), "--query", query)
    assert counts(run) == {"n > 1": (1, 2)}
    assert run.table["anomalies"][0]["source_records"][0]["values"] == {"n": 1}


def test_more_figures_than_one_query_can_give(postgres):
    names = [f"f{n}" for n in range(840)]
    make(postgres, ", ".join(f"{name} int" for name in names), "(" + "1, " * 839 + "NULL)")
    suite = [{"not_null": name} for name in names] + [{"between": {"field": name, "min": 0}} for name in names]
    found = counts(check(postgres.url, suite, "--table", "v"))
    filled = {f"{rule}({name})": (0, 1) for rule in ("not_null", "between") for name in names[:-1]}
    assert found == {**filled, "not_null(f839)": (1, 1), "between(f839)": (0, 0)}


def test_columns_with_the_names_that_queries_use(postgres):
    names = ["sluice_key1", "_sluice_key1", "sluice_keys", "sluice_loses", "copies", "t", "c0", "c1", "x", "n", "one"]
    rows = ", ".join("(" + ", ".join([value] * len(names)) + ", 1)" for value in "112")
    make(postgres, ", ".join(f"{name} float8" for name in [*names, "parent"]), rows)
    checks = [
        each
        for name in names
        for each in ({"unique": name}, {"exists_in": {"field": name, "table": "v", "to": "parent"}})
    ]
    run = check(None, {"tables": {"v": {"source": postgres.url, "checks": checks}}})
    assert counts(run) == {f"{rule}({name})": (1, 3) for name in names for rule in ("unique", "exists_in")}


@BOTH_WAYS
def test_a_list_inside_json_is_not_text(postgres, more):
    make(postgres, "extra jsonb", """('{"tags": ["bad"], "tag": "bad"}')""")
    suite = [{"length": {"field": name, "min": 1}} for name in ("extra.tags", "extra.tag")] + [
        {"not_null": "extra.tags"}
    ]
    run = check(postgres.url, suite, "--table", "v", *more)
    assert by_name(run.checks, "status") == {
        "length(extra.tags)": "error",
        "length(extra.tag)": "passed",
        "not_null(extra.tags)": "passed",
    }


def test_printed_sql_never_compares_json_as_text(postgres):
    make(postgres, "j jsonb", """('{"a": 1200, "b": 900}'), ('{"a": null}')""")
    table = {"source": postgres.url, "checks": [{"not_null": "j.a"}, *satisfying("j.a <= j.b")]}
    run = sluice("sql", "--suite", write("suite.yaml", json.dumps({"tables": {"v": table}})))
    assert "a value inside JSON" in run.out + run.err and postgres.run(run.out) == '{"a": null}'

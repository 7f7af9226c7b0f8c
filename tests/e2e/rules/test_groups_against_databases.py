"""Random checks of groups and quantiles give what DuckDB and PostgreSQL give for SQL that Sluice did not write."""

import duckdb
import pytest

import sluice
from support.case_files import postgres_script, to_arrow, write_table
from support.command import NOW, check
from support.engines import in_duckdb
from support.random_groups import GroupGenerator
from support.random_tables import POOLS

MOST_NAMED = 10


def comparable(field, value):
    """A key, as a text file and a database would both have it."""
    if value is None or POOLS[field][0] == "text":
        return value
    # Where two JSON files meet, a date is taken as its midnight.
    return str(value).removesuffix("T00:00:00Z") if POOLS[field][0] == "date" else float(value)


def failing_groups(trial, rows):
    width = len(trial.keys)
    return {
        tuple(map(comparable, trial.keys, row[:width])): dict(zip(trial.figures, row[width:-1], strict=True))
        for row in rows
        if row[-1]
    }


def assert_figures(found, expected, context):
    for name, figure in expected.items():
        if figure is not None:
            assert found[name] == pytest.approx(float(figure), abs=1e-9), context


def assert_agrees(trial, rows, found, source):
    context = (source, trial.check, found)
    assert found["status"] != "error", context
    failing = failing_groups(trial, rows)
    if not trial.keys:
        assert found["success"] == (not failing), context
        assert_figures(found, {"observed": rows[0][0]}, context)
        return
    assert (found["groups"], found["failed_groups"]) == (len(rows), len(failing)), context
    assert not rows or found["success"] == (not failing), context
    named = found.get("worst_groups", [])
    assert len(named) == min(len(failing), MOST_NAMED), context
    for group in named:
        key = tuple(comparable(field, group["group"][field]) for field in trial.keys)
        assert key in failing, context
        assert_figures(group, failing[key], context)


def counts_in_postgres(postgres, trials):
    script = "".join(f"SELECT count(*), count(*) FILTER (WHERE fails) FROM ({each.sql}) AS g;" for each in trials)
    return [tuple(map(int, line.split("|"))) for line in postgres.run(script).splitlines()]


def results_by_source(tables, checks, postgres):
    suite = {"tables": {"t": {"checks": checks}, "u": {}}}

    def of_command(form, tuning):
        locations = [f"{name}={write_table(name, table, form)}" for name, table in tables.items()]
        return check(locations, suite, "--no-history", tuning=tuning).checks

    def of_python(frames):
        return sluice.check(frames, suite, now=NOW).to_dict()["tables"][0]["checks"]

    arrow = {name: to_arrow(table) for name, table in tables.items()}
    in_postgres = [f"{name}={postgres.url}" for name in tables]
    return {
        "parquet": of_command("parquet", "default"),
        "parquet, with little memory": of_command("parquet", "tiny"),
        "csv": of_command("csv", "avx2"),
        "csv, with little memory": of_command("csv", "tiny"),
        "jsonl": of_command("jsonl", "sse2"),
        "relations": of_python({name: duckdb.from_arrow(table) for name, table in arrow.items()}),
        "postgres": check(in_postgres, suite, "--no-history").checks,
        "duckdb's dialect": of_python(in_duckdb(arrow)),
    }


@pytest.mark.parametrize("seed", range(3))
def test_groups_agree(seed, postgres):
    generator = GroupGenerator(seed)
    tables = generator.tables()
    trials = [generator.trial(f"check {number}") for number in range(40)]
    with duckdb.connect() as database:
        for name, table in tables.items():
            database.from_arrow(to_arrow(table)).create(name)
            postgres.run(postgres_script(name, table))
        expected = [database.sql(trial.sql).fetchall() for trial in trials]
    assert counts_in_postgres(postgres, trials) == [(len(rows), sum(row[-1] for row in rows)) for rows in expected]

    results = results_by_source(tables, [trial.check for trial in trials], postgres)
    for source, checks in results.items():
        by_name = {each["name"]: each for each in checks}
        for number, (trial, rows) in enumerate(zip(trials, expected, strict=True)):
            assert_agrees(trial, rows, by_name[f"check {number}"], source)

    # Where the types are the same, so are the order of the groups, their words, and every digit.
    exact = ("groups", "failed_groups", "asserted_rows", "failed_rows", "missing_rows", "observed", "worst_groups")
    for source in ("parquet, with little memory", "relations", "postgres", "duckdb's dialect"):
        for found, wanted in zip(results[source], results["parquet"], strict=True):
            assert {key: found.get(key) for key in exact} == {key: wanted.get(key) for key in exact}, (source, found)

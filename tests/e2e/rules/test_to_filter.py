"""A `to_filter` is held to all that a `filter` is. Its verdicts on every source are in tests/cases/rules."""

import pytest

from support.command import check, sluice, write

DATA = ["orders=orders.csv", "blocked=blocked.csv"]


def suite(rule, to_filter, **other):
    arguments = {"field": "id", "table": "blocked", "to_filter": to_filter}
    return {"tables": {"orders": {"checks": [{rule: arguments}]}, "blocked": other}}


@pytest.fixture(autouse=True)
def tables():
    write("orders.csv", "id,total\n1,5\n2,7\n")
    write("blocked.csv", "id,until,level,email\n1,NA,high,ada@example.com\n3,never,2,bob@example.com\n")


@pytest.mark.parametrize("to_filter", ["until IS NULL", "until IS NOT NULL", "level > 1"])
def test_a_doubtful_row_helps_neither_rule(to_filter):
    assert check(DATA, suite("not_exists_in", to_filter)).checks[0]["failed_rows"] == 1
    assert check(DATA, suite("exists_in", to_filter)).checks[0]["failed_rows"] == 2


def test_a_note_counts_the_rows_that_it_cannot_read():
    assert "`to_filter` cannot be read in 1 row" in check(DATA, suite("not_exists_in", "level > 1")).out


@pytest.mark.parametrize(
    ("to_filter", "status"),
    [
        ("email = 'ada@example.com'", 1),
        ("email = 'Ada@example.com'", 1),
        ("length(replace(email, 'ada@example.com', '')) = 0", 1),
        ('email = "ada@example.com"', 2),
        ("email = 'ada@example.com' AND", 2),
    ],
)
def test_its_literals_on_a_masked_field_are_hidden(to_filter, status):
    run = check(DATA, suite("not_exists_in", to_filter, masked=["email"]))
    assert run.status == status, run
    script = sluice("sql", *DATA, "--suite", "suite.yaml", "--dialect", "duckdb")
    assert "ada@" not in (run.out + run.err + script.out + script.err).lower()


def test_a_variable_stays_text():
    run = check(DATA, suite("exists_in", "level = '${LEVEL}'"), "--var", "LEVEL=x' OR 'a' = 'a")
    assert run.checks[0]["failed_rows"] == 2

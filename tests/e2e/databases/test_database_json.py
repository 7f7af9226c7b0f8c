"""A field inside PostgreSQL's JSON gives the verdict that it gives in a JSON file."""

import pytest

from support.command import by_name, check, sluice, write

pytestmark = pytest.mark.parametrize("more", [[], ["--failed-rows", "rows.csv"]], ids=["in the database", "streamed"])


def make(postgres, documents, column="j jsonb"):
    inserts = "".join(f"INSERT INTO docs VALUES ('{each}');" for each in documents)
    postgres.run(f"DROP TABLE IF EXISTS docs; CREATE TABLE docs ({column}); {inserts}")


def outcome(run):
    return run.status, [(each["status"], each.get("failed_rows"), each.get("asserted_rows")) for each in run.checks]


def at_least_zero(field):
    return {"between": {"field": field, "min": 0}}


CASES = {
    "numbers": (['{"refund": 1200, "total": 900}'], {"satisfies": "j.refund <= j.total"}, 1),
    "dates": (['{"a": "9/1/2025", "b": "1/5/2026"}'], {"satisfies": "j.a >= j.b"}, 1),
    "unique": (['{"a": 1}', '{"a": 1.0}'], {"unique": "j.a"}, 1),
    "rejected number": (['{"a": 1.0}'], {"rejected_values": {"field": "j.a", "values": [1]}}, 1),
    "rejected boolean": (['{"a": true}'], {"rejected_values": {"field": "j.a", "values": ["True"]}}, 1),
    "mixed": (['{"a": 1}', '{"a": "x"}', '{"a": null}', "{}", "5", '{"a": -0.5}'], at_least_zero("j.a"), 1),
    "missing": (['{"a": ""}', '{"a": null}', "{}", "null", '{"a": []}'], {"not_null": "j.a"}, 1),
    "sum": (['{"a": 0.1}', '{"a": 0.2}'], {"aggregate": {"field": "j.a", "of": "sum", "max": 0.3}}, 0),
    "large": (['{"a": -1e60}', '{"a": 1e60}'], at_least_zero("j.a"), 1),
    "mistyped": (['{"amount": -5}'], at_least_zero("j.amont"), 2),
    "cased": (['{"Amount": -5}'], at_least_zero("j.amount"), 1),
    "cased parent": (['{"Été": {"n": -5}}'], at_least_zero("J.été.N"), 1),
    "exact case wins": (['{"a": -5, "A": 5}'], at_least_zero("j.a"), 1),
    "two cases": (['{"Ab": 5}', '{"aB": -5}'], at_least_zero("j.ab"), 2),
    "dot in a key": (['{"a.b": -5}'], at_least_zero("j.a.b"), 1),
    "position in a list": (['{"a": [5]}'], at_least_zero("j.a.0"), 2),
    "list in one row": (['{"a": 5}', '{"a": [-5]}'], at_least_zero("j.a"), 2),
}


@pytest.mark.parametrize(("documents", "rule", "status"), CASES.values(), ids=CASES)
def test_the_verdict_is_a_files(postgres, more, documents, rule, status):
    make(postgres, documents)
    lines = write("docs.jsonl", "".join(f'{{"j": {each}}}\n' for each in documents))
    run = check(postgres.url, [rule], "--table", "docs", *more)
    assert run.status == status and outcome(run) == outcome(check(lines, [rule])), run


@pytest.mark.parametrize("listed", ['{"a": [{"x": -5}]}', '[{"a": {"x": -5}}]'])
def test_a_name_cannot_pass_through_a_list(postgres, more, listed):
    make(postgres, ['{"a": {"x": 5}}', listed], "value json")
    run = check(postgres.url, [at_least_zero("value.a.x"), {"not_null": "value"}], "--table", "docs", *more)
    assert by_name(run.checks, "status") == {"between(value.a.x)": "error", "not_null(value)": "passed"}
    assert "holds a list" in run.err


def test_an_empty_table_has_every_field(postgres, more):
    make(postgres, [])
    run = check(postgres.url, [at_least_zero("j.a.b"), {"not_null": "j.c"}], "--table", "docs", *more)
    assert [each["status"] for each in run.checks[:2]] == ["no_rows"] * 2


def test_a_mask_finds_a_key_in_another_case(postgres, more):
    make(postgres, ['{"Email": "hush", "n": -1}'])
    run = check(
        postgres.url, [at_least_zero("j.n"), {"not_null": "j.n"}], "--table", "docs", "--mask", "j.email", *more
    )
    assert run.status == 1 and "hush" not in repr(run) + sluice("history").out

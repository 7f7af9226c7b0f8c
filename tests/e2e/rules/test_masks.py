"""Ways by which a masked value could come out sideways."""

import json
from pathlib import Path

import pandas as pd
import pytest

from support.command import check, messages, sluice, write

SECRET = "hush@example.com"


def everything(run):
    files = [path for path in Path().rglob("*") if path.is_file() and path.parts[0] in ("out", ".sluice")]
    return run.out + run.err + "".join(path.read_bytes().decode(errors="replace") for path in files)


@pytest.mark.parametrize("mask", [["masked: [email]", []], ["", ["--mask", "email"]]], ids=["suite", "flag"])
@pytest.mark.parametrize("first", [None, "id,email\n,a@b.c\n"], ids=["alone", "second"])
@pytest.mark.parametrize("checks", ["not_null: id", "schema: [id, email]", "well_formed"])
def test_a_file_with_no_header(mask, first, checks):
    if first:
        write("d/p1.csv", first)
    write("d/p2.csv", f"1,{SECRET}\n2,{SECRET}\n")
    run = check("d", f"{mask[0]}\nchecks: [{checks}]", *mask[1], "--failed-rows", "out/rows.csv")
    assert run.status == 2 and "hush" not in everything(run), run


def test_a_file_with_no_header_beside_a_table_that_has_the_masked_column():
    write("a.csv", "id,email\n1,a@b.c\n")
    write("b.csv", f"1,{SECRET}\n")
    suite = "tables: {a: {source: a.csv, checks: [not_null: id]}, b: {source: b.csv, checks: [not_null: id]}}"
    run = check(None, suite, "--mask", "email")
    assert run.status == 2 and "hush" not in everything(run), run


def test_a_key_that_is_masked_only_in_the_other_table():
    write("a.csv", f"id,contact\n1,{SECRET}\n")
    write("b.csv", f"email\n{SECRET}\n")
    suite = """tables:
      a: {source: a.csv, checks: [not_exists_in: {field: contact, table: b, to: email}]}
      b: {source: b.csv, %s}"""
    for keys, flags in (("masked: [email]", []), ("", ["--mask", "email"])):
        run = check(None, suite % keys, *flags, "--failed-rows", "out/rows.csv")
        assert run.table["anomalies"][0]["source_records"][0]["values"] == {"id": "1", "contact": "<masked>"}
        assert "hush" not in everything(run)


@pytest.mark.parametrize("table", [[], ["--table", "a"]], ids=["all", "masked table not read"])
def test_a_mask_on_any_table_hides_a_malformed_record(table):
    write("a.csv", f"id,contact\n1,x\n2,{SECRET},more\n")
    write("b.csv", f"email\n{SECRET}\n")
    suite = """tables:
      a: {source: a.csv, checks: [not_null: id]}
      b: {source: b.csv, masked: %s}"""
    assert "hush" in everything(check(None, suite % "[]", *table, "--failed-rows", "out/rows.csv"))
    run = check(None, suite % "[email]", *table, "--failed-rows", "out/rows.csv")
    assert run.table["anomalies"][0]["source_records"][0]["line"] == 3
    assert "hush" not in everything(run)


@pytest.mark.parametrize(
    "entry, message",
    [
        ({"rejected_values": {"field": "email", "values": [SECRET]}}, "email is one of [<masked>]"),
        ({"accepted_values": {"field": "email", "values": [SECRET + "x"]}}, "email is not one of [<masked>]"),
        ({"matches": {"field": "email", "pattern": "hush"}}, "email does not match <masked>"),
        ({"between": {"field": "pin", "exclusive_max": 77123}}, "pin is not below <masked>"),
        ({"satisfies": f"lower(email) <> '{SECRET}' OR kind = 'b'"}, "lower(email) <> <masked> OR kind = 'b' is false"),
        (
            {"satisfies": "pin NOT IN (77123, -1) AND length(email) > 3"},
            "pin NOT IN (<masked>, -<masked>) AND length(email) > 3 is false",
        ),
        (
            {"not_null": {"field": "id", "filter": "email LIKE 'hush%' AND pin >= 77123.0"}},
            "id has no value (applied to records where email LIKE <masked> AND pin >= <masked>)",
        ),
    ],
)
def test_a_literal_that_is_compared_with_a_masked_field(entry, message):
    write("t.csv", f"id,email,pin,kind\n,{SECRET},77123,a\n")
    reports = [each for ending in ("html", "json", "xml", "md") for each in ("--report", f"out/r.{ending}")]
    run = check("t.csv", {"masked": ["email", "pin"], "checks": [entry]}, *reports)
    assert messages(run.table) == [message]
    shown = everything(run) + sluice("sql", "t.csv", "-s", "suite.yaml").out + sluice("history").out
    assert "hush" not in shown and "77123" not in shown


@pytest.mark.parametrize(
    "expression", ["pin * 2 = 'hush'", "pin = 'hush' AND", "pin RLIKE 'hush('", 'pin <> "hush"', "hush.hush = pin"]
)
def test_such_a_literal_is_not_in_an_error(expression):
    write("t.jsonl", '{"pin": 1}\n')
    run = check("t.jsonl", {"masked": ["pin"], "checks": [{"satisfies": expression}]})
    assert run.status == 2 and "hush" not in everything(run), run


def test_sql_hides_a_masked_partition_folder():
    write("d/team=hush/p.csv", "")
    run = sluice("sql", "d/team=hush/p.csv", "--not-null", "id", "--mask", "team")
    assert "team=" in run.out and "hush" not in run.out + run.err


def test_the_siblings_of_a_masked_field_keep_every_digit():
    inner = '"n":12345678901234567890123,"price":1.10,"tiny":1e-400'
    write("t.jsonl", f'{{"id":null,"u":{{"email":{{"a":["hush"]}},{inner},"list":[{{"email":1}},[]]}}}}\n')
    run = check("t.jsonl", "checks: [not_null: id]", "--mask", "u.email", "--failed-rows", "out/rows.jsonl")
    expected = f'{{"email":"<masked>",{inner},"list":[{{"email":1}},[]]}}'
    assert expected in run.out
    written = Path("out/rows.jsonl").read_text()
    assert expected in written or json.loads(written)["u"] == expected


@pytest.mark.parametrize("dialect", ["postgres", "duckdb", "spark"])
def test_sql_prints_no_control_character(dialect):
    name = "a\x1b[31m\u202e"
    write("t.csv", f"{name},b\n1,2\n")
    write(
        "suite.yaml",
        json.dumps({"checks": [{"not_null": name}, {"rejected_values": {"field": "b", "values": [name]}}]}),
    )
    run = sluice("sql", "t.csv", "-s", "suite.yaml", "--dialect", dialect)
    assert run.status == 0 and "\x1b" not in run.out and "\u202e" not in run.out


@pytest.mark.parametrize("data", [["1.csv", "2.csv"], ["2.csv"]])
def test_a_record_that_happens_to_hold_a_columns_name(data):
    write("1.csv", "id,email,channel\n1,a@b.c,sms\n")
    write("2.csv", f"2,{SECRET},email\n3,{SECRET},sms\n")
    run = check(data, "checks: [not_null: id]", "--mask", "email")
    assert run.status == 2 and "hush" not in everything(run), run


def test_what_pandas_stores_beside_a_masked_column():
    frame = pd.DataFrame({"email": [SECRET], "v": [None], "by": [{SECRET: 1}]})
    frame.set_index("email", drop=False).to_parquet("t.parquet")
    run = check("t.parquet", "checks: [not_null: v, not_null: by.hus@example.com]", "--mask", "email,by")
    assert run.checks[0]["failed_rows"] == 1 and "hush" not in everything(run), run


@pytest.mark.parametrize("bound", ["exclusive_min", "exclusive_max"])
def test_the_bounds_of_a_masked_figure(bound):
    checks = [{"aggregate": {"field": "pay", "of": "max", bound: 7731}}]
    run = check(write("t.csv", "id,pay\n1,7731\n"), checks, "--mask", "pay")
    assert messages(run.table) == ["the max of pay is <masked>, not within its <masked> bounds"]
    assert "7731" not in run.out + run.err

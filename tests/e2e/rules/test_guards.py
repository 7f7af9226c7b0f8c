"""What keeps the gate closed by default: the empty table, `--strict`, `schema` and data that stands in."""

import os
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from support.command import check, messages, sluice, write

PRODUCTION = "{source: orders.csv, publish: out/orders.csv, quarantine: held/orders.csv, checks: [not_null: id]}"


@pytest.mark.parametrize("count", ["max: 100", "max_change: 20%", "min: 0, filter: id > 0", "max: 5, on_fail: warn"])
def test_only_a_stated_min_lifts_the_guard_against_an_empty_table(count):
    write("out.csv", "id\n1\n")
    run = check(write("t.csv", "id\n"), f"checks: [row_count: {{{count}}}]", "--publish", "out.csv")
    assert (run.status, messages(run.table)) == (1, ["the row count is 0, not at least 1"])
    assert Path("out.csv").read_text() == "id\n1\n"


def test_the_guard_on_the_command_line():
    write("t.csv", "id\n")
    assert check("t.csv", None, "--max-rows", 100).status == 1
    assert check("t.csv", None, "--min-rows", 0, "--max-rows", 100).status == 0


EMPTY = "id,why\n"
MALFORMED = "id,why\n1,a,b\n2,c\n"
LOOKED_IN = [
    (EMPTY, "", 1),
    (EMPTY, "row_count: {max: 9}", 1),
    (EMPTY, "row_count: {min: 1}", 1),
    (EMPTY, "row_count: {min: 1000}", 1),
    (EMPTY, "row_count: {min: '${TWO}'}", 1),
    (EMPTY, "row_count: {min: 0}, row_count: {min: 5}", 1),
    (EMPTY, "row_count: {min: 0, filter: id > 0}", 1),
    (EMPTY, "row_count: {min: 0}", 0),
    (EMPTY, "row_count: {min: '${ZERO}'}", 0),
    (EMPTY, "row_count: {min: 0}, well_formed", 0),
    (EMPTY, "row_count: {min: 5, on_fail: warn}", 0),
    (MALFORMED, "", 1),
    (MALFORMED, "well_formed", 1),
    (MALFORMED, "well_formed: {on_fail: fail}", 1),
    (MALFORMED, "well_formed: {on_fail: quarantine}", 1),
    (MALFORMED, "well_formed: {coverage: 90%}", 1),
    (MALFORMED, "well_formed: {on_fail: warn}, well_formed: {name: whole}", 1),
    (MALFORMED, "well_formed: {max_failed_rows: 1}", 0),
    (MALFORMED, "well_formed: {on_fail: warn}", 0),
]


def looking_in(blocked, own_checks, *arguments):
    write("a.csv", "id\n1\n")
    write("blocked.csv", blocked)
    suite = f"""tables:
      a: {{source: a.csv, checks: [not_exists_in: {{field: id, table: blocked}}]}}
      blocked: {{source: blocked.csv, checks: [{own_checks}]}}"""
    return check(None, suite, "--var", "TWO=2", "--var", "ZERO=0", *arguments)


@pytest.mark.parametrize("blocked, own_checks, status", LOOKED_IN)
def test_a_table_that_is_only_looked_in_may_be_empty_or_malformed_only_if_its_checks_allow(blocked, own_checks, status):
    assert looking_in(blocked, own_checks, "--table", "a").status == status
    assert looking_in(blocked, own_checks).status == status


@pytest.mark.parametrize(
    "blocked, own_checks", [(EMPTY, "row_count: {min: 5, on_fail: warn}"), (MALFORMED, "well_formed: {on_fail: warn}")]
)
def test_its_warnings_allow_nothing_under_strict(blocked, own_checks):
    assert looking_in(blocked, own_checks, "--table", "a", "--strict").status == 1


def test_its_other_checks_are_not_run():
    run = looking_in("id,why\n2,\n", "row_count: {min: 1000}, not_null: why, well_formed", "--table", "a")
    assert (run.status, [table["name"] for table in run.json["tables"]]) == (0, ["a"])


@pytest.mark.parametrize(
    "entry",
    ["not_null: {field: v, on_fail: warn}", "not_null: {field: id, filter: id > 5}", "row_count: {max_change: 5%}"],
)
def test_strict_closes_the_gate_on_any_warning(entry):
    write("t.csv", "id,v\n1,\n")
    run = check("t.csv", f"checks: [{entry}]", "--strict", "--publish", "out.csv")
    assert (run.status, run.checks[0]["status"], os.path.exists("out.csv")) == (1, "failed", False)
    assert "--strict" in run.checks[0]["notes"][-1]
    assert check("t.csv", f"checks: [{entry}]").status == 0


def test_strict_lets_a_clean_run_through():
    assert check(write("t.csv", "id\n1\n"), "checks: [not_null: id]", "--strict").status == 0


def test_a_filter_that_only_nearly_matches_what_is_left_is_not_published():
    suite = """checks:
      - not_null: {field: v, on_fail: quarantine}
      - not_null: {field: id, filter: s = 'paid'}"""
    paths = ["--publish", "good.csv", "--quarantine", "bad.csv", "--max-quarantined", 1]
    assert check(write("t.csv", "id,v,s\n1,,paid\n,2,PAID\n"), suite, *paths).status == 1


@pytest.mark.parametrize(
    "second, arguments, says",
    [
        ("id\n2\n", "", "amount is absent from d/p2.csv"),
        ("id,amount,tax\n2,3,4\n", "", "tax is extra in d/p2.csv"),
        ("amount,id\n3,2\n", ", ordered: true", "amount is misplaced in d/p2.csv"),
        ("id,amount,amount\n2,3,4\n", "", "amount is repeated in d/p2.csv"),
    ],
)
def test_schema_holds_for_each_file(second, arguments, says):
    write("d/p1.csv", "id,amount\n1,5\n")
    write("d/p2.csv", second)
    run = check("d", f"checks: [schema: {{fields: [id, amount]{arguments}}}]")
    assert (run.status, messages(run.table)) == (1, [f"the schema differs: {says}"])


@pytest.mark.parametrize("form", ["jsonl", "parquet"])
def test_schema_holds_for_each_typed_file(form):
    for day, row in ((1, {"id": 1, "amount": 5}), (2, {"id": 2}), (3, {"id": 3})):
        name = write(f"d/day={day}/p.{form}", str(row).replace("'", '"'))
        if form == "parquet":
            pq.write_table(pa.Table.from_pylist([row]), name)
    run = check("d", "checks: [schema: [id, amount, day]]")
    assert messages(run.table) == [f"the schema differs: amount is absent from d/day=2/p.{form} and 1 other file"]
    assert check("d", "checks: [schema: {fields: [id, day], allow_extra: true}]").status == 0


def test_schema_passes_over_a_json_file_only_if_it_has_no_records():
    write("d/a.json", '[{"id": 1}]')
    for text, status in (("[]", 0), ("[{}]", 1)):
        write("d/b.json", text)
        assert check("d", "checks: [schema: [id]]").status == status


def test_schema_reports_a_column_that_an_option_names():
    run = check(write("t.csv", "id\n1\n"), "{types: {total: number}, checks: [schema: [id, total]]}")
    assert (run.status, messages(run.table)) == (1, ["the schema differs: total is absent"])


def test_a_file_that_shares_no_column_with_the_others_is_an_error():
    write("d/p1.csv", "id,total\n1,5\n")
    write("d/p2.csv", "2,-7\n3,-8\n")
    run = check("d", "checks: [between: {field: total, min: 0}]")
    assert run.status == 2 and "d/p2.csv has none of the columns of d/p1.csv" in run.err


@pytest.mark.parametrize(
    "suite, data", [(PRODUCTION, "fix.csv"), (f"tables: {{orders: {PRODUCTION}}}", "orders=fix.csv")]
)
def test_data_that_stands_in_never_goes_to_the_suites_destinations(suite, data):
    write("orders.csv", "id\n1\n2\n")
    write("fix.csv", "id\n3\n")
    assert check(None, suite).status == 0
    before = {name: Path(name).read_bytes() for name in ("out/orders.csv", "held/orders.csv")}
    for more in ([], ["--quarantine", "q.csv"]):
        run = check(data, suite, *more)
        assert run.status == 2 and "--publish PATH" in run.err and "--dry-run" in run.err
    assert check(data, suite, "--dry-run").status == 0
    Path("held/orders.csv").write_bytes(b"id\n9\n")
    assert check(data, suite, "--publish", "elsewhere.csv").status == 0
    assert Path("elsewhere.csv").read_text() == "id\n3\n"
    assert (Path("out/orders.csv").read_bytes(), Path("held/orders.csv").read_bytes()) == (
        before["out/orders.csv"],
        b"id\n9\n",
    )
    assert sluice("sql", data, "-s", "suite.yaml").status == 0


def test_a_suite_with_no_source_publishes_the_data_it_is_given():
    assert check(write("t.csv", "id\n1\n"), "{publish: out.csv, checks: [not_null: id]}").status == 0
    assert Path("out.csv").read_text() == "id\n1\n"


def test_a_destination_is_never_a_truth_value():
    run = check(write("t.csv", "id\n1\n"), "{publish: false, checks: [not_null: id]}")
    assert (run.status, os.path.exists("false")) == (2, False) and "--dry-run" in run.err


def test_a_mistyped_message_field_falls_back_with_a_note():
    run = check(write("t.csv", "id,note\n,why\n"), "checks: [not_null: {field: id, anomaly_message_field: ntoe}]")
    assert (run.status, messages(run.table)) == (1, ["id has no value"])
    assert run.checks[0]["notes"] == [
        '`anomaly_message_field` is not used, since no column is named "ntoe"; did you mean "note"?'
    ]


@pytest.mark.parametrize(
    "suite, listed",
    [
        ("{colour: me, checks: [not_null: id]}", "source"),
        ("checks: [positive: id]", "between"),
        ("checks: [not_null: {field: id, urgency: high}]", "on_fail"),
        ("checks: [not_null: customer]", "id and total"),
    ],
)
def test_a_name_that_is_near_to_none_gets_the_valid_ones(suite, listed):
    run = check(write("t.csv", "id,total\n1,5\n"), suite)
    assert run.status == 2 and "did you mean" not in run.err and listed in run.err.split("the choices are")[1]


def test_a_filter_can_ask_for_its_exact_spelling():
    suite = "checks: [row_count: {max: 0, filter: status = 'PAID'%s}]"
    assert "require_rows: false" in check(write("t.csv", "status\npaid\n"), suite % "").checks[0]["notes"][0]
    assert check("t.csv", suite % ", require_rows: false", "--strict").status == 0


def test_strict_allows_an_empty_table_that_is_allowed():
    assert check(write("t.csv", "id\n"), None, "--not-null", "id", "--min-rows", 0, "--strict").status == 0


def test_a_side_file_of_another_format_is_not_a_row():
    write("d/a.csv", "id\n1\n")
    write("d/metadata.json", '{"rows": 1}')
    run = check("d", "checks: [row_count: {min: 2}]")
    assert run.status == 2 and "share no column" in run.err


@pytest.mark.parametrize("location", ["d", "d/*.csv"])
def test_an_unfinished_file_is_noted(location):
    for name in ("a.csv", "a.csv.md5", "b.csv._COPYING_"):
        write(f"d/{name}", "id\n1\n")
    run = check(location, "checks: [unique: id]")
    assert run.status == 0 and [note.split(",")[0] for note in run.table["notes"]] == ["passed over d/b.csv._COPYING_"]


@pytest.mark.parametrize("title", ["Orders as of January 2, 2027,", "Sales,,Page 1\n"])
def test_a_lone_caption_is_a_title_however_wide(title):
    run = check(write("t.csv", f"{title}\nid,total,tax\n1,5,0\n"), "checks: [not_null: id]")
    assert (run.status, run.table["rows"]) == (0, 1)

"""Suites, options, mistakes in them, and what the terminal shows."""

import json
import re
import subprocess

import jsonschema
import pytest
import yaml

from support.command import ROOT, by_name, check, failed_rows, messages, sluice, write
from support.terminal import on_terminal

ORDERS = "order_id,user_id,total\nA,1,5\nB,1,\nA,9,7\n"
SHOP = """tables:
  orders:
    source: ${DAY}/orders.csv
    checks: [exists_in: {field: user_id, table: users, to: id}]
  users:
    source: users.csv
    checks: [unique: id]
"""


@pytest.fixture(autouse=True)
def orders(own_folder):
    write("orders.csv", ORDERS)


def test_shorthands_keep_their_order():
    run = check(
        "orders.csv",
        None,
        "--unique",
        "order_id,user_id",
        "--not-null",
        "total",
        "--unique",
        "order_id",
        "--min-rows",
        1,
        "--max-rows",
        2,
    )
    assert [(each["name"], each["status"]) for each in run.checks] == [
        ("unique(order_id, user_id)", "passed"),
        ("not_null(total)", "failed"),
        ("unique(order_id)", "failed"),
        ("row_count", "failed"),
    ]


def test_one_check_that_cannot_run_stops_no_other_and_wins_the_exit_status():
    run = check("orders.csv", None, "--not-null", "totl", "--not-null", "total")
    assert (run.status, run.json["success"]) == (2, False)
    assert by_name(run.checks, "status") == {"not_null(totl)": "error", "not_null(total)": "failed"}
    assert 'did you mean "total"' in run.checks[0]["error"] in run.err


@pytest.mark.parametrize(
    "suite, says",
    [
        ("checks:\n  - not_nul: a", 'suite.yaml, line 2: unknown rule "not_nul"; did you mean "not_null"?'),
        (
            "checks:\n  - not_null:\n      field: total\n      coverge: 1",
            'line 4: not_null has no key "coverge"; did you mean "coverage"?',
        ),
        ("chekcs: []", 'line 1: unknown key "chekcs"; did you mean "checks"?'),
        ("checks: [not_null: {field: total, coverage: 99}]", "must be a share"),
        ("checks: [not_null: {field: total, on_fail: warning}]", 'did you mean "warn"'),
        ("checks: [not_null: {field: total, filter: total >}]", "expected a value, at the end"),
        ("checks: [not_null: {field: total, filter: lenght(total) > 1}]", 'did you mean "length"'),
        ("checks: [between: {field: total}]", "give `min`, `max` or both"),
        ("checks: [between: {field: total, min: 5, max: 1}]", "nothing could pass"),
        ("checks: [matches: {field: total, pattern: '(?=a)'}]", "line 1: the pattern is not valid"),
        ("checks: [row_count: {min: 1, on_fail: quarantine}]", "no rows to quarantine"),
        ("checks: [unique: {field: total, anomaly_message_field: a}]", "has no key"),
        ("checks: [exists_in: {field: total, table: nowhere}]", 'no table named "nowhere"'),
        ("checks:\n  - not_null: total\n    unique: total", "two rules"),
        ("checks: [not_null: total]\nchecks: [unique: total]", "line 2: the key `checks` is repeated"),
        ("checks: [not_null: total]\n---\nchecks: [unique: total]", "second YAML document"),
        ("checks: [not_null: total", "invalid YAML"),
        ("checks: [not_null: '${UNSET_NAME}']", "UNSET_NAME} is not set"),
        ("max_record_anomalies: 1001\nchecks: [not_null: total]", "from 0 to 1000"),
        ("timezone: Mars/Olympus\nchecks: [not_null: total]", "unknown timezone"),
        ("checks: []", "no checks"),
    ],
)
def test_a_mistake_in_the_suite(suite, says):
    run = check("orders.csv", suite)
    assert (run.status, run.json["success"], run.json["tables"]) == (2, False, [])
    assert says in run.err and says in run.json["error"]


@pytest.mark.parametrize(
    "arguments, says",
    [
        (["chek"], 'did you mean "check"'),
        (["check", "orders.csv", "--uniq", "a"], 'did you mean "--unique"'),
        (["check", "orders.csv"], "no checks"),
        (["check", "--not-null", "a"], "has no data"),
        (["check", "absent.csv", "--not-null", "a"], "cannot open absent.csv"),
        (["check", "orders.csv", "--not-null", "total", "--memory-limit", "lots"], "512MB"),
        (["check", "orders.csv", "--not-null", "total", "--format", "xml"], "--format"),
        (["check", "orders.csv", "--not-null", "total", "--now", "today"], "ISO 8601"),
        (["rules", "uniqe"], 'did you mean "unique"'),
        ([], "Start with"),
    ],
)
def test_a_mistake_on_the_command_line(arguments, says):
    run = sluice(*arguments)
    assert run.status == 2
    assert says in run.err


def test_tables_variables_and_bindings():
    write("shop/sluice.yaml", SHOP)
    write("shop/monday/orders.csv", ORDERS)
    write("shop/users.csv", "id\n1\n")
    write("all_users.csv", "id\n1\n9\n")

    def summary(*arguments, **more):
        result = sluice("check", "--format", "json", *arguments, **more).json
        return {table["name"]: table["checks"][0]["failed_rows"] for table in result["tables"]}

    assert summary(cwd="shop", env={"DAY": "monday"}) == {"orders": 1, "users": 0}
    assert summary("-s", "shop/sluice.yaml", "--var", "DAY=monday", "--table", "orders", env={"DAY": "x"}) == {
        "orders": 1
    }
    assert summary("-s", "shop/sluice.yaml", "--table", "users") == {"users": 0}
    assert summary("-s", "shop/sluice.yaml", "orders=orders.csv", "users=all_users.csv") == {"orders": 0, "users": 0}
    assert summary("-s", "shop/sluice.yaml", "orders.csv") == {"orders": 1}
    assert "several tables" in sluice("check", "-s", "shop/sluice.yaml", "all_users.csv").err


def test_a_table_that_is_only_looked_in_must_be_whole_too():
    write("blocked.csv", "id,why\nB\n")
    run = check(
        ["orders.csv", "blocked=blocked.csv"], "checks: [not_exists_in: {field: order_id, table: blocked, to: id}]"
    )
    assert (run.status, run.json["tables"][1]["checks"][0]["name"]) == (1, "well_formed")


def test_a_variable_stays_inside_its_quotes():
    run = check(
        "orders.csv", "checks: [not_null: {field: total, filter: \"order_id = '${ID}'\"}]", "--var", "ID=x' OR 'a' = 'a"
    )
    assert run.checks[0]["status"] == "no_rows"


def test_reading_options_as_flags():
    data = write("t.txt", "title\n3;12,5; x\n3,0;-;x\n")
    flags = [
        "--input-format",
        "csv",
        "--delimiter",
        ";",
        "--skip-rows",
        1,
        "--header",
        "id,x,s",
        "--null-values",
        "-",
        "--types",
        "id=integer",
        "--decimal",
        ",",
        "--trim",
    ]
    run = check(data, None, "--unique", "id,s", "--not-null", "x", *flags)
    assert failed_rows(run) == {"unique(id, s)": 1, "not_null(x)": 1}


def test_every_rules_example_gives_its_message():
    manual = sluice("rules", "--markdown").out
    assert manual == (ROOT / "docs" / "rules.md").read_text(), "run `make docs`"
    schema = json.loads(sluice("rules", "--schema").out)
    sections = manual.split("\n## ")[2:]
    assert len(sections) == len(schema["definitions"]["rules"]["definitions"])
    for section in sections:
        entry, data, *other = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)
        jsonschema.validate({"checks": yaml.safe_load(entry)}, schema)
        locations = [write("t.csv", data), *(f"other={write('other.csv', text)}" for text in other)]
        if batch := re.search(r"The table has `(batch: .*?)`", section):
            run = check(None, f"source: t.csv\n{batch[1]}\nchecks:\n{entry}", "--history", f"{len(entry)}.db")
            found = [message for scan in run.json["scans"] for message in messages(scan["tables"][0])]
        else:
            found = messages(check(locations, f"checks:\n{entry}", "--max-record-anomalies", 0).table)
        assert found == re.findall(r"Fails with `(.*)`\.", section)
        assert section.split()[0] in sluice("rules", section.split()[0]).out


def test_the_schema_rejects_what_the_loader_does():
    schema = json.loads(sluice("rules", "--schema").out)
    jsonschema.validate(yaml.safe_load((ROOT / "examples/warehouse/sluice.yaml").read_text()), schema)
    for suite in ("checks: [not_nul: a]", "checks: [unique: {field: a, keep: all}]", "tables: {t: {sorce: a}}"):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(yaml.safe_load(suite), schema)


def test_the_terminal_report():
    lines = sluice("check", "orders.csv", "--not-null", "total", "--unique", "order_id,user_id").out.splitlines()
    assert lines[0].startswith("✗ GATE CLOSED  1 of 2 checks failed")
    assert lines[2:] == [
        "orders  3 rows  orders.csv",
        "  ✗ not_null(total)            total has no value in 1 of 3 asserted records",
        "      line  order_id  user_id  total",
        "      3     B         1        »∅«",
        "  ✓ unique(order_id, user_id)  3 asserted",
    ]


def test_colour_only_on_a_terminal_that_wants_it():
    arguments = ["check", "orders.csv", "--not-null", "total"]
    assert "\x1b[1;38;5;208m»∅«" in on_terminal(*arguments)
    assert "\x1b" not in on_terminal(*arguments, NO_COLOR="1") + sluice(*arguments).out


def test_the_report_fits_and_escapes():
    header = ",".join(f"column_{i}" for i in range(30))
    data = write("wide.csv", f'{header},last\n"\x1b[2J\u202e\n{"日本" * 40}",' + "some text," * 29 + "\n")
    out = sluice("check", data, "--not-null", "last", env={"COLUMNS": "50"}).out
    assert max(len(line) + line.count("日") + line.count("本") for line in out.splitlines()) <= 50
    assert "»∅«" in out and "\\x1b[2J\\u202e" in out and "\x1b" not in out


@pytest.mark.parametrize(
    "command",
    [
        ["init", "odd.csv"],
        ["sql", "-s", "odd.yaml", "--table", "t"],
        *(["check", "odd.csv", "-s", "odd.yaml", "--format", form] for form in ("text", "json", "junit", "markdown")),
    ],
)
def test_no_control_or_bidi_character_reaches_a_terminal(command):
    marks = "\x1b\x9b\u202e\u061c\u2066"
    write("odd.csv", f"id,a{marks}b\n1,\n,{marks}\n")
    write("odd.yaml", json.dumps({"checks": [{"not_null": ["id", f"a{marks}b"]}]}))
    shown = on_terminal(*command, NO_COLOR="1")
    assert "202e" in shown.lower() and not set(marks) & set(shown)
    if "json" in command:
        assert json.loads(shown)["tables"][0]["checks"][0]["fields"][1] == f"a{marks}b"


def test_a_long_report_reaches_a_terminal_whole():
    data = write("long.csv", "id,total\n" + "".join(f"{n},\n" for n in range(1000)))
    shown = on_terminal("check", data, "--not-null", "total", "--format", "json", "--max-source-records", "1000")
    assert len(shown) > 100_000 and json.loads(shown)["tables"][0]["checks"][0]["failed_rows"] == 1000


def test_bash_completion():
    script = (
        sluice("completion", "bash").out
        + 'COMP_WORDS=(sluice check --not); COMP_CWORD=2; _sluice; echo "${COMPREPLY[@]}"'
    )
    assert subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout == "--not-null\n"
    assert re.fullmatch(r"sluice \d+\.\d+\.\d+\n", sluice("--version").out)

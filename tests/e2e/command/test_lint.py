"""`sluice lint` finds what a run would refuse, without data."""

import json

import pytest
import yaml

import sluice as library
from support.command import ROOT, sluice, write

MAIN = """\
include: [parts/*.yaml, gone.yaml]
max_source_records: many
histroy: h.db
notify: [{slack: "${HOOK}", on: [never]}]
"""
PART = """\
check_sets:
  used: [{not_nul: id}]
  unused: [{between: {field: id}}]
tables:
  orders:
    source: ${ROOT}/orders.csv
    delimeter: ";"
    timezone: Mars/Olympus
    use: [used, usd]
    publish: ${OUT}/orders
    checks:
      - satisfies: total >
      - matches: {field: id, pattern: "(", enabled: false}
      - exists_in: {field: id, table: user}
      - {not_null: id, name: same}
      - {unique: id, name: same}
      - between: {field: id, mn: 1, mx: 2}
      - between: {field: id, min: "${LEAST}", filter: "day = '${DAY}' AND"}
      - {not_null: id, enabled: perhaps}
  users:
    use: used
    publish: ${OUT}/orders/users
  items:
    source: items.csv
    publish: items.csv
  lines:
    quarantine: held.csv
"""


def lines(*arguments):
    done = sluice("lint", "--format", "json", *arguments)
    assert (done.status, done.json["success"]) == ((2, False) if done.json["errors"] else (0, True))
    return [(error["file"], error["line"]) for error in done.json["errors"]]


def test_every_error_is_listed_once_at_its_line():
    write("parts/a.yaml", PART)
    write("sluice.yaml", MAIN.replace(", gone.yaml", ""))
    in_part = [2, 3, 7, 8, 9, 12, 13, 14, 16, 17, 17, 18, 19, 22, 25, 26]
    assert lines() == [("sluice.yaml", n) for n in (2, 3, 4)] + [("parts/a.yaml", n) for n in in_part], sluice("lint")
    assert [str(error) for error in library.lint()] == sluice("lint").out.splitlines()[:-1]
    assert sluice("lint").out.endswith("19 errors in 1 suite\n")


def test_a_missing_file_does_not_make_its_tables_and_sets_unknown():
    write("parts/a.yaml", PART)
    write("sluice.yaml", MAIN)
    found = lines("sluice.yaml", "absent.yaml")
    assert found[0] == ("sluice.yaml", 1) and found[-1] == ("absent.yaml", None)
    assert ("parts/a.yaml", 12) in found and not {("parts/a.yaml", 9), ("parts/a.yaml", 14)} & set(found)


def examples_of_rules():
    text = sluice("rules", "--markdown").out
    return [yaml.safe_load(block.split("```")[0]) for block in text.split("```yaml\n")[1:]]


def test_any_argument_may_be_a_variable_with_no_value():
    checks = [
        {"satisfies": text} for text in ("${ALL}", "a ${IS} 1", "a > 1 ${MORE}", "a > DATE '${DAY}' AND b IN (${B})")
    ]
    checks += ["${RULE}", {"not_null": "a", "enabled": "${ON}", "coverage": "${SHARE}", "on_fail": "${THEN}"}]
    for example in examples_of_rules():
        for check in example["checks"] if isinstance(example, dict) else example:
            [(rule, arguments)] = list(check.items())[:1] if isinstance(check, dict) else [(check, None)]
            if isinstance(arguments, dict):
                scalars = [key for key, value in arguments.items() if not isinstance(value, dict)]
                checks += [{rule: arguments | {key: "${V}", "name": str(len(checks)) + key}} for key in scalars]
    assert len(checks) > 40
    suite = {"source": "${DATA}", "timezone": "${ZONE}", "history": "${HISTORY}", "checks": checks}
    assert library.lint(suite) == []


def test_variables_come_from_the_command_and_not_the_environment():
    write("sluice.yaml", "vars: {A: 1}\nskip_rows: ${A}\ntimezone: ${B:-UTC}\ntrim: ${C}\nchecks: [not_null: id]")
    done = sluice("lint", env={"A": "x", "B": "x", "C": "x"})
    assert (done.status, done.out) == (0, "No errors in 1 suite\n")
    assert lines("--var", "A=x", "--var", "B=x", "--var", "C=x") == [("sluice.yaml", n) for n in (2, 3, 4)]


@pytest.mark.parametrize("masked", ["email", "${FIELD}"])
def test_no_error_gives_away_a_masked_value_or_a_password(masked):
    checks = [
        {"satisfies": "email = 'canary' AND"},
        {"matches": {"field": "email", "pattern": "(canary"}},
        {"matches": {"field": "${WHICH}", "pattern": "(canary"}},
        {"accepted_values": {"field": "email", "values": "a", "canary": None}},
        {"accepted_values": {"field": "${WHICH}", "values": "a", "canary": None}},
        "email = 'canary'",
    ]
    table = {"use": "s", "publish": "postgresql://me:canary@127.0.0.1/db", "skip_rows": "${PASSWORD:-canary}"}
    write("sluice.yaml", json.dumps({"include": "a.yaml", "check_sets": {"s": checks}}, indent=1))
    write("a.yaml", json.dumps({"defaults": {"masked": masked}, "tables": {"t": table}}, indent=1))
    done = sluice("lint")
    assert "8 errors" in done.out and "canary" not in done.out + done.err, done
    write("a.yaml", "]")
    assert "canary" not in sluice("lint").out


def test_a_text_that_is_in_no_file_has_lines_too():
    assert library.lint("checks:\n  - not_null: id\n  - uniqe: id\n") == [
        ("<suite>", 3, 'unknown rule "uniqe"; did you mean "unique"?')
    ]
    assert library.lint([library.not_null("id")]) == []
    assert [error.message for error in library.lint("source: t.csv\n")] == ["the suite has no checks"]


def test_a_query_and_groups_name_tables_of_the_suite():
    checks = [{"sql": {"query": f"SELECT * FROM {table}"}} for table in ("ORDERS", "lost")]
    checks.append({"row_count": {"min": 1, "group_by": "a", "groups_from": "gone.a"}})
    first, second = sorted(error.message for error in library.lint({"tables": {"orders": {"checks": checks}}}))
    assert "gone" in first + second and "lost" in first + second


def test_the_examples_are_sound():
    assert lines(*sorted(ROOT.glob("examples/*/sluice.yaml"))) == []

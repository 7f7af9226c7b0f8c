"""`include`, `check_sets`, `defaults`, `vars` and `enabled`."""

import json
import os
import random
from pathlib import Path

import jsonschema
import pytest
import yaml

import sluice as library
from support.command import by_name, sluice, write

ROWS = "id,email,total\n1,ann@x.test,5\n1,bob@x.test,\n3,,700\n"
TABLE = "{source: t.csv, checks: [not_null: id]}"


@pytest.fixture(autouse=True)
def data(own_folder):
    write("t.csv", ROWS)


def run(*arguments, **more):
    return sluice("check", "--format", "json", *arguments, **more)


def failures(done):
    return {table["name"]: by_name(table["checks"], "failed_rows") for table in done.json["tables"]}


def test_tables_come_from_every_file_and_paths_from_their_own():
    write("shop/sluice.yaml", "include: [parts/**/*.yaml, '*.yaml']\ncheck_sets: {entity: [unique: id]}")
    write("shop/sets.yaml", "check_sets: {money: [not_null: total]}")
    write("shop/parts/t.csv", "id,total\n1,2\n")
    write("shop/parts/_a.yaml", "include: ../sets.yaml\ntables: {a: {source: t.csv, publish: out/a.csv, use: money}}")
    write("shop/parts/x/y/b.yaml", "tables: {b: {source: ../../../../t.csv, use: [entity, money, entity]}}")
    write("shop/parts/.#a.yaml", "]")
    os.symlink("..", "shop/parts/x/up")
    done = run("--suite", "shop/sluice.yaml")
    assert failures(done) == {"a": {"not_null(total)": 0}, "b": {"unique(id)": 1, "not_null(total)": 1}}, done
    assert run("--suite", "shop/sluice.yaml", "--table", "a").status == 0
    assert Path("shop/parts/out/a.csv").read_text() == "id,total\n1,2\n"
    assert "FROM b WHERE total IS NULL" in sluice("sql", "--suite", "shop/sluice.yaml").out


@pytest.mark.parametrize(
    ("main", "other", "says"),
    [
        ("include: [a.yaml, no/*.yaml]", "{}", "sluice.yaml, line 1: no file to include matches no/*.yaml"),
        ("include: b.yaml", "{}", "sluice.yaml, line 1: cannot include b.yaml"),
        ("include: .", "{}", "it is not a file"),
        ("include: ${A}.yaml", "{}", "cannot hold a variable"),
        ("include: a.yaml", "", "a.yaml must be a map"),
        ("include: a.yaml", "\ntables: [", "a.yaml, line 2: invalid YAML"),
        ("include: a.yaml", "\ninclude: sluice.yaml", "a.yaml, line 2: this makes a cycle"),
        ("include: a.yaml", f"tables:\n  t: {TABLE}", 'line 2: the table "t" is defined twice (first in a.yaml,'),
        ("check_sets: {s: []}\ninclude: a.yaml", "check_sets: {s: []}", 'the set "s" is defined twice'),
        ("vars: {A: 1}\ninclude: a.yaml", "vars: {A: 2}", 'the variable "A" is defined twice'),
        ("include: a.yaml", "history: h.db", "a.yaml, line 1: `history` is about the whole suite"),
        ("include: a.yaml", "checks: [not_null: id]", "a.yaml, line 1: `checks` belongs under"),
        ("include: a.yaml", "defaults: {masked: email}", "a.yaml, line 1: these `defaults` apply to no table"),
        ("defaults: {maskd: email}", "", 'did you mean "masked"?'),
        ("defaults: {use: entty}\ncheck_sets: {entity: []}", "", 'did you mean "entity"?'),
        ("check_sets: {s: {not_null: id}}", "", "`s` must be a list"),
        ("vars: {A: '${B}', B: 1}", "", "used in `vars` before it is defined"),
    ],
)
def test_nothing_is_silently_dropped(main, other, says):
    write("sluice.yaml", f"{main}\ntables: {{t: {TABLE}}}")
    write("a.yaml", other)
    done = sluice("check")
    assert done.status == 2 and says in done.err, done
    assert says in sluice("lint").out


def test_a_suite_has_limits():
    checks = [{"not_null": {"field": "id", "description": "x" * 100_000}}]
    tables = {f"t{n}": {"use": "big"} for n in range(200)}
    write("sluice.yaml", json.dumps({"check_sets": {"big": checks}, "tables": tables}))
    assert "larger than the limit of 16 MiB" in sluice("check").err
    doubling = {"V0": "x" * 100} | {f"V{n + 1}": f"${{V{n}}}" * 2 for n in range(60)}
    write("sluice.yaml", json.dumps({"vars": doubling, "source": "t.csv", "checks": [{"not_null": "id"}]}))
    assert "`vars` are larger than the limit" in sluice("check").err
    for n in range(1000):
        write(f"many/{n}.yaml", "{}")
    write("sluice.yaml", "include: many/*.yaml")
    assert "more files than the limit of 1000" in sluice("check").err


def test_no_mask_tag_or_check_is_lost_by_an_override():
    write("sluice.yaml", "include: a.yaml\ndefaults: {masked: email, tags: all, owner: ops, checks: [unique: id]}")
    write("a.yaml", "include: b.yaml\ndefaults: {owner: sales, tags: [a], source: t.csv, use: s}")
    write("b.yaml", "check_sets: {s: [not_null: email]}\ntables: {t: {masked: [], tags: t, checks: [not_null: total]}}")
    done = run()
    assert [check["name"] for check in done.checks] == ["unique(id)", "not_null(email)", "not_null(total)"]
    assert (done.table["owner"], sorted(done.table["tags"])) == ("sales", ["a", "all", "t"])
    assert "@x.test" not in done.out and "<masked>" in done.out


def test_a_suite_of_one_table_can_use_sets():
    write("sets.yaml", "check_sets: {entity: [unique: id]}")
    assert failures(run("t.csv", "--suite", write("s.yaml", "include: sets.yaml\nuse: entity"))) == {
        "t": {"unique(id)": 1}
    }
    assert not library.check("t.csv", {"include": "sets.yaml", "use": "entity"}).success


@pytest.mark.parametrize("seed", range(4))
def test_a_suite_that_is_taken_apart_gives_the_same_and_keeps_its_past(seed):
    chance = random.Random(seed)
    pool = [{"not_null": name} for name in ("id", "email", "total")] + [{"unique": "id"}]
    pool += [{"between": {"field": "total", "max": most, "name": f"to {most}"}} for most in (4, 600, 800)]
    tables = {f"t{n}": [pool[0], *chance.sample(pool[1:], 4)] for n in range(6)}
    write("sluice.yaml", json.dumps({"tables": {t: {"source": "t.csv", "checks": c} for t, c in tables.items()}}))

    def seen():
        done = run()
        counts = {t["name"]: sorted((c["rule"], c["failed_rows"]) for c in t["checks"]) for t in done.json["tables"]}
        return counts, sorted(each["id"] for each in sluice("anomalies", "--format", "json").json["items"])

    before = seen()
    for name, checks in tables.items():
        cut = chance.randint(1, len(checks))
        keys = {"source": "../t.csv", "use": name, "checks": checks[cut:]}
        write(f"parts/{name}.yaml", json.dumps({"check_sets": {name: checks[1:cut]}, "tables": {name: keys}}))
    write("sluice.yaml", json.dumps({"include": "parts/*.yaml", "defaults": {"checks": pool[:1]}}))
    assert seen() == before and before[1]


def test_the_history_sees_every_file():
    write("sluice.yaml", "include: a.yaml\nkeep_records: 1d")
    write("a.yaml", "tables: {t: {source: t.csv, checks: [not_null: total]}}")
    run()
    first = sluice("show", "--format", "json")
    assert "bob@x.test" in first.out
    write("a.yaml", "tables: [")
    assert "bob@x.test" not in sluice("show", "1", "--format", "json").out
    write("a.yaml", "defaults: {masked: email}\ntables: {t: {source: t.csv, checks: [not_null: total]}}")
    shown = sluice("show", "1", "--format", "json")
    assert shown.status == 0 and "bob@x.test" not in shown.out
    run()
    assert sluice("show", "--format", "json").json["scan"]["suite_digest"] != first.json["scan"]["suite_digest"]


def test_no_output_replaces_what_an_included_file_needs():
    write("sluice.yaml", "include: parts/a.json")
    text = json.dumps({"tables": {"t": {"source": "../t.csv", "checks": ["well_formed"]}, "u": {"source": "u.csv"}}})
    write("parts/a.json", text)
    write("parts/u.csv", ROWS)
    assert run("--table", "t", "--report", "parts/a.json").status == 2
    assert run("--table", "t", "--failed-rows", "parts/u.csv").status == 2
    assert (Path("parts/a.json").read_text(), Path("parts/u.csv").read_text()) == (text, ROWS)


def test_where_a_variable_comes_from():
    def counted(variables, *arguments, **env):
        checks = [{"row_count": {"min": 0, "filter": "total > ${LEAST:-600} OR email = '${WHO:-it's}'"}}]
        write(
            "sluice.yaml",
            json.dumps({"vars": {"N": "t", "F": "${N}.csv", **variables}, "source": "${F}", "checks": checks}),
        )
        return run(*arguments, env=env).checks[0]["observed"]

    assert counted({}) == counted({}, LEAST="") == 1
    assert counted({"LEAST": 0}) == 2
    assert counted({"LEAST": 0}, LEAST="900") == 0
    assert counted({"LEAST": 0}, "--var", "LEAST=600", LEAST="900") == 1
    write("sluice.yaml", "vars: {F: '${FOLDER}/t.csv'}\nsource: ${F}\nchecks: [not_null: id]")
    assert "${FOLDER} is not set" in sluice("check").err
    assert sluice("check", "--var", "F=t.csv").status == 0


def test_a_secret_stays_out_of_the_history_by_way_of_a_default():
    for folder in ("plain", "hush1", "hush2", "hush3"):
        write(f"{folder}/t.csv", ROWS)
    sources = {"a": "${OPEN}", "b": "${TOKEN:-hush1}/t.csv", "c": "${MADE}", "d": "${SECRET}"}
    variables = {"OPEN": "plain/t.csv", "MADE": "${OUTER}/t.csv", "SECRET": "${PART}/t.csv"}
    tables = {name: {"source": source} for name, source in sources.items()}
    write("sluice.yaml", json.dumps({"vars": variables, "defaults": {"checks": ["well_formed"]}, "tables": tables}))
    assert run("--var", "PART=hush3", env={"OUTER": "hush2"}).status == 0
    shown = sluice("show", "--format", "json").out
    assert "plain/t.csv" in shown and "hush" not in shown


SWITCHED = """\
tables:
  orders:
    source: t.csv
    checks:
      - exists_in: {field: id, table: users}
        enabled: ${ALL:-true}
      - accepted_values: {field: email, values: [kim@x.test, "${UNSET}"], enabled: false}
  users:
    source: t.csv
    publish: out.csv
    enabled: ${USERS:-false}
    checks: [unique: id]
"""


def test_what_is_disabled_is_told_and_does_not_run():
    write("sluice.yaml", SWITCHED)
    done = run()
    assert (done.status, failures(done)) == (0, {"orders": {"exists_in(id)": 0}}), done
    assert done.table["notes"] == ["disabled, and not run: accepted_values(email) (sluice.yaml, line 7)"]
    assert done.json["warnings"] == ['the table "users" was not checked, since it is disabled']
    assert not Path("out.csv").exists()
    assert run("--var", "USERS=true").status == 1
    assert "must be true or false" in run("--var", "USERS=maybe").err
    for arguments in (["--var", "ALL=no"], ["--select", "u*"]):
        done = run(*arguments)
        assert done.status == 2 and "each is disabled" in done.err, done


def test_a_disabled_tables_mask_holds():
    orders = {"source": "t.csv", "checks": [{"not_exists_in": {"field": "email", "table": "users"}}]}
    users = {"source": "t.csv", "masked": "email", "enabled": False}
    write("sluice.yaml", json.dumps({"tables": {"orders": orders, "users": users}}))
    done = run()
    assert done.status == 1 and "@x.test" not in done.out


def test_a_check_keeps_its_past_while_it_or_its_twin_is_disabled():
    twins = "[{between: {field: total, max: 6}}, {between: {field: total, max: 9, enabled: '${ON}'}}]"
    write("sluice.yaml", f"source: t.csv\nchecks: {twins}")
    since = [[each.get("failing_since") for each in run("--var", f"ON={on}").checks] for on in ("yes", "no", "yes")]
    assert since[1] == since[2][:1] and since[2][0] == since[2][1] is not None


def test_the_schema_knows_the_keys():
    schema = sluice("rules", "--schema").json
    more = {"include": "a.yaml", "vars": {"A": 1}, "check_sets": {"s": [{"unique": "id"}]}, "defaults": {"use": ["s"]}}
    jsonschema.validate(yaml.safe_load(SWITCHED) | more, schema)
    for wrong in ({"check_sets": {"s": [{"uniq": "id"}]}}, {"defaults": {"notify": []}}, {"enabled": "maybe"}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(wrong, schema)


@pytest.mark.parametrize(
    ("own", "statuses"),
    [
        ("row_count: {min: 0}", ["passed", "failed"]),
        ("row_count: {min: 100, on_fail: warn}", ["warned", "failed"]),
        ("row_count: {min: 1, on_fail: warn}", ["failed", "failed", "passed"]),
        ("row_count: {max: 5}", ["failed", "failed", "passed"]),
        ("row_count: {min: 1, name: sanity}", ["failed", "failed", "passed"]),
        ("unique: {field: id, max_failed_rows: 5}", ["failed", "passed"]),
        ("unique: {field: id, enabled: 0}", ["failed"]),
    ],
)
def test_a_tables_check_takes_the_place_of_a_default(own, statuses):
    defaults = "defaults: {checks: [row_count: {min: 100}, unique: id]}\n"
    write("sluice.yaml", defaults + f"tables: {{t: {{source: t.csv, checks: [{own}]}}}}")
    found = [each["status"] for each in run().checks]
    assert sorted(found) == sorted(statuses)


def test_a_stricter_limit_for_most_rows_leaves_the_default_for_all():
    own = "{source: t.csv, checks: [between: {field: total, max: 10, coverage: 50%}]}"
    write("sluice.yaml", f"defaults: {{checks: [between: {{field: total, max: 100}}]}}\ntables: {{t: {own}}}")
    assert [each["status"] for each in run().checks] == ["failed", "passed"]


def test_a_misspelt_variable_does_not_leave_its_default_in_force():
    write("sluice.yaml", "vars: {FILE: t.csv}\nsource: ${FILE}\nchecks: [not_null: id]")
    refused = run("--var", "FILES=other.csv")
    assert refused.status == 2 and 'did you mean "FILE"' in refused.err, refused
    assert run("--var", "FILE=t.csv", "--var", "UNUSED=1").status == 0
    write("sluice.yaml", "vars: {ROOT: .}\nsource: ${ROTO}/t.csv\nchecks: [not_null: id]")
    assert 'did you mean "ROOT"' in run().err


@pytest.mark.parametrize("arguments", [["off=t.csv", "--select", "*"], ["--table", "off"], ["off=t.csv"]])
def test_a_disabled_table_that_is_asked_for_is_an_error(arguments):
    write("sluice.yaml", f"tables:\n  t: {TABLE}\n  off: {{enabled: false, checks: [unique: id]}}")
    refused = run(*arguments)
    assert refused.status == 2 and "disabled" in refused.err, refused


@pytest.mark.parametrize(
    ("table", "says"),
    [
        ("check_sets: [entity]", "with `use`"),
        ("tests: [unique: id]", 'did you mean "checks"'),
        ("checks: [relationships: id]", 'did you mean "exists_in"'),
        ("checks: [not_null: {field: id, where: x}]", 'did you mean "filter"'),
        ("checks: [not_null: {field: tags[]}]", "put such a field in quotes"),
        ("checks: [{not_null: ${FIELD}}]", "has a variable in quotes"),
        ("checks: [unique: 'items[].sku']", "each element of items"),
    ],
)
def test_a_slip_is_answered_with_the_right_word(table, says):
    write("sluice.yaml", f"tables:\n  t:\n    source: t.csv\n    {table}\n")
    assert says in sluice("lint").out


def test_an_included_file_is_linted_and_shown_from_the_main_one():
    write("sluice.yaml", "include: parts/*.yaml\ncheck_sets: {entity: [not_null: id]}")
    write("parts/a.yaml", "tables: {t: {source: ../t.csv, use: entity, publish: ../out/t.csv}}")
    assert "run `sluice lint sluice.yaml`" in sluice("lint", "parts/a.yaml").out
    assert " out/t.csv" in sluice("check").out

"""Owners and tags, selecting by them, long reports, and a gate for each table."""

import json
import os
import pickle

import jsonschema
import pyarrow as pa
import pytest

import sluice as package
from support.command import by_name, check, sluice, write
from support.outputs import files_in, read

GOOD, BAD = "id,x\n1,1\n2,1\n", "id,x\n1,1\n2,\n"


def table(name, data=GOOD, *checks, **keys):
    return {"source": write(f"{name}.csv", data), "checks": list(checks) or [{"not_null": "x"}], **keys}


def refers_to(other, **keys):
    return {"exists_in": {"field": "id", "table": other, "to": "id"}, **keys}


def labelled():
    own = {"not_null": {"field": "x", "owner": "privacy", "tags": "gdpr"}}
    return {
        "tables": {
            "stg_a": table("stg_a", BAD, owner="crm"),
            "stg_b": table("stg_b", GOOD, own, {"unique": "id"}, owner="crm", tags=["tier1"]),
            "orders": table("orders", GOOD, refers_to("stg_a"), owner="finance", tags="tier1"),
            "typed": table("typed", "owner,tags\na,b\n", {"schema": {"owner": "text", "tags": "text"}}),
        }
    }


def text(*arguments):
    return sluice("check", "-s", "suite.yaml", "--no-history", *arguments).out


def test_labels_are_in_the_results_and_the_schema():
    suite = {**labelled(), "gate": "suite"}
    jsonschema.validate(suite, sluice("rules", "--schema").json)
    _, second, _, typed = check(None, suite, "--report", "r.html").json["tables"]
    assert (second["owner"], second["tags"]) == ("crm", ["tier1"])
    assert [(each.get("owner"), each.get("tags")) for each in second["checks"]] == [("privacy", ["gdpr"]), (None, None)]
    assert not {"owner", "tags", "success"} & typed.keys()
    assert "owner crm, tag tier1" in read("r.html") and "owner privacy, tag gdpr" in read("r.html")
    assert "stg_a  2 rows  stg_a.csv  owner crm" in text()


def test_a_check_keeps_its_past_when_its_labels_change():
    check(write("t.csv", BAD), [{"not_null": "x"}])
    assert check("t.csv", [package.rules.not_null("x", owner="crm", tags=["a"])]).checks[0]["failing_since"] == 1


@pytest.mark.parametrize(
    ("selectors", "names", "status"),
    [
        (["stg_*"], ["stg_a", "stg_b"], 1),
        (["tag:tier1"], ["stg_b", "orders"], 0),
        (["tag:gdpr"], ["stg_b"], 0),
        (["owner:privacy", "typed"], ["stg_b", "typed"], 0),
        (["owner:finance,stg_?"], ["stg_a", "stg_b", "orders"], 1),
        (["not:stg_a"], ["stg_b", "orders", "typed"], 0),
        (["not:tag:gdpr", "owner:crm"], ["stg_a"], 1),
    ],
)
def test_select_picks_whole_tables(selectors, names, status):
    suite = labelled()
    run = check(None, suite, *(f"--select={each}" for each in selectors))
    assert run.status == status
    assert {each["name"]: len(each["checks"]) for each in run.json["tables"]} == {
        name: len(suite["tables"][name]["checks"]) for name in names
    }
    assert [each.name for each in package.check(suite=suite, select=",".join(selectors)).tables] == names


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["--select", "order"], "did you mean"),
        (["--select", "orders", "--select", "tag:teir1"], "tier1"),
        (["--select", "owner:finanse"], "finance"),
        (["--select", "owner:text"], 'no table or check has the owner "text"'),
        (["--select", "team:crm"], "tag:NAME or owner:NAME"),
        (["--select", ""], "nothing is selected"),
        (["--select", "stg_*", "--table", "orders"], "leaves out"),
        (["--select", "orders", "typed"], "put commas between them: --select orders,typed"),
        (["--select", "orders", "tag:gdpr"], "if it is a selector, put a comma before it"),
        (["--select", "tier1"], "did you mean tag:tier1?"),
        (["--select", "not:crm"], "did you mean owner:crm?"),
        (["--select", "orders,not:tag:tier1"], "each table is excluded"),
    ],
)
def test_a_selector_that_picks_nothing_is_an_error(arguments, says):
    run = check(None, labelled(), *arguments)
    assert run.status == 2 and says in run.err, run


@pytest.mark.parametrize("keys", [{"owner": ""}, {"owner": ["a", "b"]}, {"tags": ["a", " "]}, {"gate": "tables"}])
def test_a_bad_label_or_gate_is_refused(keys):
    run = check(None, table("t", **keys))
    assert run.status == 2 and next(iter(keys)) in run.err, run


def test_sql_is_printed_for_the_selected_tables():
    out = sluice("sql", "-s", write("s.yaml", json.dumps(labelled())), "--select", "owner:finance").out
    assert [line.split(":")[0] for line in out.splitlines() if line.startswith("--")] == ["-- orders"]


def test_the_past_of_a_table_left_out_stays():
    check(None, labelled())
    before = sluice("anomalies", "-s", "suite.yaml", "--format", "json").json
    assert before["total"] == 1 and check(None, labelled(), "--select", "tag:tier1").status == 0
    assert sluice("anomalies", "-s", "suite.yaml", "--format", "json").json == before
    assert check(None, labelled()).checks[0]["failing_since"] == 1


def many(failing, **keys):
    tables = {f"t{n}": table(f"t{n}", BAD if n in failing else GOOD, publish=f"out/t{n}.csv") for n in range(30)}
    write("suite.yaml", json.dumps({"tables": tables, **keys}))


def test_a_long_report_folds_and_ends_with_what_closed_the_gate():
    many({17})
    lines = text().splitlines()
    assert len(lines) < 15 and "t17  2 rows  t17.csv" in lines
    assert "✓ 29 tables passed  29 checks, 58 rows: t0, t1, t2, t3, t4, t5, t6, t7 and 21 others" in lines
    assert lines[-1].startswith("✗ GATE CLOSED  1 of 30 checks failed  closed by t17: not_null(x)  scan")
    assert text("--all").count("✓ not_null(x)") == 29
    many(range(20))
    assert "t1: not_null(x); t2: not_null(x); and 17 more tables  scan" in text().splitlines()[-1]


def test_a_folded_report_says_what_was_published():
    many({17}, gate="table")
    assert "58 rows, 29 tables published" in text() and "Published" not in text()
    os.remove("t17.csv")
    assert text().count("Published 2 rows") == 29 and "closed by t17: not read" in text()


def chain(first):
    """`c` refers to `b`, and that to `a`. `d` stands apart, and has a row to set aside."""
    aside = {"not_null": "x", "on_fail": "quarantine"}
    tables = {
        "c": table("c", BAD, refers_to("b", on_fail="warn"), aside),
        "b": table("b", GOOD, refers_to("a")),
        "a": table("a", first),
        "d": table("d", BAD, aside, {"row_count": {"max_change": "500%"}}),
    }
    for name, keys in tables.items():
        keys.update(publish=f"out/{name}.csv", quarantine=f"held/{name}.csv", max_quarantined=1)
    return {"gate": "table", "tables": tables}


def gates(run):
    return {each["name"]: (each["success"], each.get("held_back_by")) for each in run.json["tables"]}


HELD_BY_A = {"c": (False, ["a"]), "b": (False, ["a"]), "a": (False, None), "d": (True, None)}


def test_a_failure_holds_back_only_what_refers_to_it():
    reports = ["r.html", "r.md", "r.xml"]
    run = check(None, chain(BAD), "--failed-rows", "rows.csv", *(f"--report={each}" for each in reports))
    assert (run.status, run.json["success"], gates(run)) == (1, False, HELD_BY_A)
    assert files_in("out") == {"d.csv": b"id,x\n1,1\n"} and set(files_in("held")) == {"d.csv", ".d.csv.sluice.held"}
    assert by_name(run.checks, "status") == {"exists_in(id)": "passed", "not_null(x)": "failed"}
    assert read("rows.csv").count("not_null(x)") == 3
    shown = sluice("show", "-s", "suite.yaml").out
    assert "gate open for 1 of 4 tables" in shown
    assert [each.count("held back by a") for each in (shown, *map(read, reports))] == [2] * 4


@pytest.mark.parametrize(
    "link",
    [
        refers_to("a"),
        {"sql": {"name": "orphans", "query": "SELECT * FROM b WHERE id NOT IN (SELECT id FROM A)"}},
        {"row_count": {"min": 1, "group_by": "id", "groups_from": "a.id"}},
        {"exists_in": {"field": "id", "table": "${PARENT:-a}", "to": "id"}},
        {"exists_in": {"field": "${UNSET}", "table": "a", "to": "id"}},
    ],
)
def test_a_hold_passes_through_a_table_that_is_left_out(link):
    suite = {**chain(BAD), "check_sets": {"linked": [link]}}
    suite["tables"]["b"].update(checks=[], use=["linked"])
    run = check(None, suite, "--select", "c,a")
    assert gates(run) == {"c": (False, ["a"]), "a": (False, None)} and not os.path.exists("out")


def test_a_disabled_check_of_a_table_that_is_left_out_links_nothing():
    suite = chain(BAD)
    suite["tables"]["b"]["checks"] = [refers_to("a", enabled=False), {"not_null": "x"}]
    assert gates(check(None, suite, "--select", "c,a"))["c"] == (True, None)


@pytest.mark.parametrize("gate", ["suite", "table"])
@pytest.mark.parametrize(("arguments", "refused"), [([], "c"), (["--table", "b"], "b"), (["--select", "c,a"], "c")])
def test_a_table_that_was_judged_against_a_stand_in_is_not_published(gate, arguments, refused):
    suite = {**chain(BAD), "gate": gate}
    del suite["tables"]["a"]["publish"], suite["tables"]["a"]["quarantine"]
    sample = "a=" + write("sample.csv", GOOD)
    run = check(sample, suite, *arguments)
    assert run.status == 2 and f"{refused} depends on a, whose data stands in" in run.err, run
    assert check(sample, suite, *arguments, "--dry-run").status == 0
    assert not os.path.exists("out") and not os.path.exists("held")


def test_a_stand_in_leaves_other_tables_and_other_paths_free():
    sample = "a=" + write("sample.csv", GOOD)
    assert check(sample, chain(BAD), "--table", "b", "--publish", "tried.csv").status == 0
    assert read("tried.csv") == GOOD and not os.path.exists("out") and not os.path.exists("held")
    suite = chain(BAD)
    del suite["tables"]["a"]["publish"], suite["tables"]["a"]["quarantine"]
    assert check(sample, suite, "--select", "a,d").status == 0 and set(files_in("out")) == {"d.csv"}


def test_a_table_whose_checks_are_all_disabled_is_not_published():
    off = table("off", BAD, {"not_null": "x", "enabled": False}, publish="out/off.csv")
    run = check(None, {"tables": {"on": table("on"), "off": off}})
    assert run.status == 2 and "cannot publish off, since each of its checks is disabled" in run.err, run
    assert not os.path.exists("out")
    assert check(None, {"tables": {"on": table("on"), "off": {**off, "checks": []}}}).status == 0
    assert set(files_in("out")) == {"off.csv"}


def test_the_past_has_each_tables_own_gate():
    check(None, chain(BAD))

    def past(command, *arguments):
        return sluice(command, "-s", "suite.yaml", *arguments)

    assert [past("show", "--table", name, "--format", "json").json["success"] for name in "bd"] == [False, True]
    assert "GATE OPEN" in past("show", "--table", "d").out and "GATE CLOSED" in past("show").out
    (scan,) = past("history", "--format", "json").json["scans"]
    assert not scan["success"] and by_name(scan["tables"], "success") == {name: name == "d" for name in "abcd"}
    lines = [line.split() for line in past("history").out.splitlines() if "#1" in line]
    assert [line[2:4] for line in lines[:4]] == [["closed", "a"], ["closed", "b"], ["closed", "c"], ["open", "d"]]


def test_a_header_tells_of_a_tables_own_failures_beside_its_hold():
    suite = chain(BAD)
    suite["tables"]["b"] = table("b", BAD, refers_to("a"), {"not_null": "x", "description": "Billing needs it"})
    check(None, suite, "--report", "r.md", "--report", "r.xml")
    assert "b  2 rows, 1 check failed, also held back by a  b.csv" in text()
    assert "From b.csv: 2 rows, 1 check failed, also held back by a\n" in read("r.md")
    assert "From a.csv: 2 rows, gate closed\n" in read("r.md")
    assert "Billing needs it" in read("r.md") and "Billing needs it" in read("r.xml")


def test_anomalies_are_listed_by_owner():
    def listed(owner):
        items = sluice("anomalies", "-s", "suite.yaml", "--owner", owner, "--format", "json").json["items"]
        assert [each["id"] for each in package.anomalies(suite="suite.yaml", owner=owner)] == [
            each["id"] for each in items
        ]
        return sorted(each["table"] for each in items)

    suite = labelled()
    write("stg_b.csv", BAD)
    check(None, suite)
    assert [listed(owner) for owner in ("crm", "privacy", "finance")] == [["stg_a"], ["stg_b"], []]
    suite["tables"]["stg_a"]["owner"] = "finance"
    check(None, suite)
    check(None, suite, "--select", "orders")
    assert [listed(owner) for owner in ("crm", "finance")] == [[], ["stg_a"]]
    assert "did you mean" in sluice("anomalies", "-s", "suite.yaml", "--owner", "finanse").err


def test_one_gate_is_the_default():
    suite = chain(BAD)
    del suite["gate"]
    assert check(None, suite).status == 1 and not os.path.exists("out")


def test_a_table_is_published_after_those_that_it_refers_to():
    written = check(None, chain(GOOD)).json["written"]
    assert [each["table"] for each in written if each["role"] == "published"] == ["a", "d", "b", "c"]


def test_a_dry_run_says_which_would_be_published():
    run = check(None, chain(BAD), "--dry-run")
    assert gates(run) == HELD_BY_A and not os.path.exists("out")
    assert [each["name"] for each in run.json["tables"] if "would go to" in str(each["notes"])] == ["d"]


def test_only_a_table_whose_gate_is_open_joins_its_baseline():
    suite = chain(BAD)
    suite["tables"]["b"]["checks"].append({"row_count": {"max_change": "500%"}})
    check(None, suite)
    _, b, _, d = check(None, suite).json["tables"]
    assert [by_name(each["checks"], "status")["row_count"] for each in (b, d)] == ["warned", "passed"]


def test_a_table_that_cannot_be_read_stops_no_other():
    suite = chain(GOOD)
    os.remove("a.csv")
    run = check(None, suite)
    assert (run.status, gates(run)["d"], set(files_in("out"))) == (2, (True, None), {"d.csv"})
    with pytest.raises(package.Error, match="published 1 row of d to out/d.csv"):
        package.check(suite="suite.yaml")


def test_a_rest_that_would_not_read_back_closes_only_its_own_gates():
    suite = chain(GOOD)
    aside = {"between": {"field": "x", "max": 0}, "on_fail": "quarantine"}
    paths = {"publish": "out/a.jsonl", "quarantine": "held/a.jsonl", "max_quarantined": 1}
    source = write("a.jsonl", '{"id": 1}\n{"id": 2}\n{"id": 3, "x": 1}\n')
    suite["tables"]["a"] = {"source": source, "checks": [aside], **paths}
    assert gates(check(None, suite)) == HELD_BY_A and set(files_in("out")) == {"d.csv"}


def test_split_gives_the_frames_whose_gates_are_open():
    frame = pa.table({"x": [1, None]})
    aside = {"max_quarantined": 1, "checks": [{"not_null": "x", "on_fail": "quarantine"}]}
    suite = {"gate": "table", "tables": {"a": {"checks": [{"not_null": "x"}]}, "d": aside}}
    with pytest.raises(package.GateFailed) as raised:
        package.split({"a": frame, "d": frame}, suite)
    failure = raised.value
    assert {name: good["x"].to_pylist() for name, good in failure.good.items()} == {"d": [1]}
    assert failure.bad["d"]["x"].to_pylist() == [None]
    assert pickle.loads(pickle.dumps(failure)).good == {}
    with pytest.raises(package.GateFailed) as raised:
        package.split({"a": frame, "d": frame}, {**suite, "gate": "suite"})
    assert raised.value.good == {}

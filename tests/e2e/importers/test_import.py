"""What holds for every importer: users' text stays text, and odd input is refused in words."""

import copy
import json

import pytest

from support.command import sluice
from support.importing import Imported, gx_suite

AWKWARD = ["it's", 'say "hi"', "a\nb: c", "${HOME}", "$${HOME}", "x # y", "a, b]", "null", "back\\slash", "😀", "-- c"]
UNSEEN = ["a\x1b[2Jb", "a\x9bb", "a\x85b", "a\u202eb", "a\\\u2066b", "a\u2028b", "a\U000e0041b"]


@pytest.mark.parametrize("text", AWKWARD + UNSEEN)
def test_names_and_values_stay_text(tmp_path, text):
    condition = {"type": "comparison", "column": {"name": text}, "operator": "==", "parameter": text}
    expectations = [
        {"type": "expect_column_values_to_be_in_set", "kwargs": {"column": text, "value_set": [text]}},
        {"type": "expect_column_values_to_be_null", "kwargs": {"column": text, "row_condition": condition}},
    ]
    imported = Imported(tmp_path, {"expectations": [{**one, "description": text} for one in expectations]})
    assert imported.text.replace("\n", "").isprintable()
    (tmp_path / "data.json").write_text(json.dumps([{text: text}, {text: "other"}, {text: "other"}]))
    checks = imported.run("data.json")["tables"][0]["checks"]
    assert [(check["asserted_rows"], check["failed_rows"]) for check in checks] == [(3, 2), (1, 1)]


@pytest.mark.parametrize("text", AWKWARD)
def test_table_names_stay_text(tmp_path, text):
    imported = Imported(tmp_path, {"models": [{"name": text, "columns": [{"name": "id", "tests": ["not_null"]}]}]})
    assert imported.suite == {"tables": {text: {"checks": [{"not_null": "id"}]}}}


@pytest.mark.parametrize("line_end", ["\n", "\r", "\u2028", "\x85"])
def test_an_omission_cannot_leave_its_comment(tmp_path, line_end):
    imported = Imported(tmp_path, gx_suite(f"custom{line_end}source: stolen.csv"))
    assert imported.suite == {"checks": []}


def test_a_condition_cannot_leave_its_brackets(tmp_path):
    def test(condition):
        arguments = {"row_condition": condition, "where": "id > 1"}
        return {"dbt_expectations.expect_column_values_to_be_null": arguments}

    tests = [test("1 = 1) OR (1 = 1"), test("id < 3 -- small ones")]
    imported = Imported(tmp_path, {"models": [{"name": "t", "columns": [{"name": "id", "tests": tests}]}]})
    assert len(imported.omissions) == 1
    assert imported.outcomes("id\n1\n2\n3\n") == [("failed", 1)]


def test_a_suite_with_nothing_carried_over_cannot_pass(tmp_path):
    Imported(tmp_path, gx_suite("expect_column_median_to_be_between", column="a", min_value=1))
    (tmp_path / "data.csv").write_text("a\n1\n")
    assert sluice("check", "data.csv", "-s", "suite.yaml", cwd=tmp_path).status == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is not a dbt properties file"),
        ("[1, 2]", "is not a dbt properties file"),
        ("models: [", "invalid YAML"),
        ("models: {orders: 1}", "line 1: `models` must be a list"),
        ("models:\n  - columns: []", "line 2: `name` is missing"),
        ("expectations: 3", "`expectations` must be a list"),
        ("kind: DataContract\napiVersion: v2.2.0", "only ODCS v3"),
    ],
)
def test_a_file_of_the_wrong_form_is_an_error(tmp_path, text, message):
    (tmp_path / "file.yml").write_text(text)
    done = sluice("import", "file.yml", cwd=tmp_path)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


def mutations(document, node=None):
    """Copies of the document, each with one node replaced by one of another shape."""
    node = document if node is None else node
    for key, child in list(node.items() if isinstance(node, dict) else enumerate(node)):
        for other in (None, "", [], {}, [[]]):
            node[key] = other
            yield copy.deepcopy(document)
        node[key] = child
        if isinstance(child, dict | list):
            yield from mutations(document, child)


@pytest.mark.parametrize(
    "document",
    [
        gx_suite("expect_column_pair_values_to_be_in_set", column_A="a", column_B="b", value_pairs_set=[[1, 2]]),
        {"models": [{"name": "t", "tests": [{"unique": {"column_name": "a", "config": {"error_if": ">1"}}}]}]},
        {
            "kind": "DataContract",
            "apiVersion": "v3.1.0",
            "schema": [{"name": "t", "relationships": [{"from": ["t.a"], "to": ["u.a"]}]}],
        },
    ],
    ids=["gx", "dbt", "odcs"],
)
def test_oddly_shaped_input_never_crashes(tmp_path, document):
    for mutant in mutations(document):
        (tmp_path / "file.json").write_text(json.dumps(mutant))
        done = sluice("import", "file.json", cwd=tmp_path)
        assert done.status == 0 or "file.json" in done.err, mutant

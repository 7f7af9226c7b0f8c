"""An importer accounts for every key: it is used, known to be harmless, or listed."""

import copy
import json
import random

import pytest

from support.command import sluice
from support.importing import Imported

# Each key here bears on a verdict, and has a value other than its default.
DBT_TESTS = [
    ("not_null", {}),
    ("accepted_values", {"values": [1, 2], "quote": False}),
    ("relationships", {"to": "ref('users')", "field": "key"}),
    (
        "dbt_utils.relationships_where",
        {"to": "ref('users')", "field": "key", "from_condition": "b > 1", "to_condition": "c > 1"},
    ),
    ("dbt_utils.accepted_range", {"min_value": 0, "max_value": 9, "inclusive": False}),
    ("dbt_utils.not_empty_string", {"trim_whitespace": False}),
    ("dbt_utils.expression_is_true", {"expression": "> 0", "condition": "b > 2"}),
    ("dbt_expectations.expect_column_values_to_be_between", {"min_value": 1, "strictly": True, "row_condition": "b=3"}),
    ("dbt_expectations.expect_column_values_to_match_regex_list", {"regex_list": ["a", "b"], "match_on": "all"}),
    ("dbt_expectations.expect_column_values_to_match_regex", {"regex": "a", "flags": "i"}),
    ("dbt_expectations.expect_row_values_to_have_recent_data", {"datepart": "day", "interval": 2}),
]
DBT_SETTINGS = {"where": "b > 0", "severity": "warn"}
GX_EXPECTATIONS = [
    ("column_values_to_be_between", {"column": "a", "min_value": 1, "max_value": 5, "strict_max": True}),
    ("column_values_to_be_in_set", {"column": "a", "value_set": ["2024-01-01"], "parse_strings_as_datetimes": True}),
    ("column_value_lengths_to_equal", {"column": "a", "value": 2}),
    ("compound_columns_to_be_unique", {"column_list": ["a", "b"], "ignore_row_if": "never"}),
    ("column_pair_values_a_to_be_greater_than_b", {"column_A": "a", "column_B": "b", "or_equal": True}),
    ("multicolumn_sum_to_equal", {"column_list": ["a", "b"], "sum_total": 3}),
]
GX_COMPARISON = {"type": "comparison", "column": {"name": "b"}, "operator": ">", "parameter": 1}
GX_NULLITY = {"type": "nullity", "column": {"name": "c"}, "is_null": False}
GX_CONDITIONS = [GX_COMPARISON, GX_NULLITY, {"type": "or", "conditions": [GX_COMPARISON, GX_NULLITY]}]
ODCS_KEYS = {
    "required": True,
    "unique": True,
    "physicalName": "stored",
    "logicalType": "integer",
    "logicalTypeOptions": {"minimum": 1, "exclusiveMinimum": True, "multipleOf": 2},
    "enum": [{"value": 2}, {"value": 4}],
    "relationships": [{"to": "users.key"}],
}
ODCS_RULES = [
    {"metric": "nullValues", "mustBeLessThan": 5, "unit": "percent", "severity": "warning"},
    {"metric": "invalidValues", "arguments": {"validValues": [2], "pattern": "2"}, "mustBeLessOrEqualTo": 3},
    {"rule": "missingValues", "missingValues": ["x"], "name": "known"},
]


def some(draw, entries):
    return {key: value for key, value in entries.items() if draw.random() < 0.6}


def dbt_test(draw):
    name, arguments = draw.choice(DBT_TESTS)
    settings = some(draw, DBT_SETTINGS) or DBT_SETTINGS
    body = draw.choice(
        [
            {**arguments, **settings},
            {**arguments, "config": settings},
            {"arguments": {**arguments, "config": settings}},
            {"arguments": {**arguments, **settings}},
            {**({"arguments": arguments} if arguments else {}), "config": settings},
        ]
    )
    return draw.choice([{name: body}, {"test_name": name, **body}])


def dbt(draw):
    column = {"name": "a", "data_tests": [dbt_test(draw) for _ in range(3)]}
    limit = draw.choice(["warn_after", "error_after"])
    freshness = {"freshness": {limit: {"count": 2, "period": "day"}, "filter": "b > 0"}, "loaded_at_field": "at"}
    settings = draw.choice([freshness, {"config": freshness}])
    source = draw.choice([{"tables": [{"name": "t", **settings}]}, {"tables": [{"name": "t"}], **settings}])
    model = {"name": "m", "columns": [column], "constraints": [{"type": "unique", "columns": ["a", "b"]}]}
    return {draw.choice(["models", "seeds", "snapshots"]): [model], "sources": [{"name": "raw", **source}]}


def gx(draw):
    def expectation():
        name, kwargs = draw.choice(GX_EXPECTATIONS)
        common = some(draw, {"mostly": 0.9, "row_condition": draw.choice(GX_CONDITIONS)})
        labels = some(draw, {"severity": "warning", "description": "why"})
        return {draw.choice(["type", "expectation_type"]): f"expect_{name}", "kwargs": {**kwargs, **common}, **labels}

    return {"expectations": [expectation() for _ in range(3)]}


def odcs(draw):
    column = {"name": "a", **some(draw, ODCS_KEYS), "quality": draw.sample(ODCS_RULES, 2)}
    nested = {"name": "home", "properties": [{"name": "zip", "required": True}]}
    table = {"name": "t", "properties": [column, nested], "quality": [{"metric": "rowCount", "mustBeGreaterThan": 1}]}
    latency = {"property": "latency", "value": 2, "unit": "d", "element": "t.a"}
    return {"kind": "DataContract", "apiVersion": "v3.1.0", "schema": [table], "slaProperties": [latency]}


def maps_in(node, path=()):
    """The path to each map."""
    if isinstance(node, dict):
        yield path
    if isinstance(node, dict | list):
        for step, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from maps_in(child, (*path, step))


def at(document, path):
    for step in path:
        document = document[step]
    return document


def random_document(make, seed):
    """Through JSON, so that no two places share a map."""
    return json.loads(json.dumps(make(random.Random(seed))))


def checks_in(text):
    return [line for line in text.splitlines() if line.lstrip().startswith("- ")]


CHECK_HOLDERS = {"data_tests", "constraints", "freshness", "expectations", "quality", "relationships", "enum"}
DOCUMENTS = [pytest.param(make, seed, id=f"{make.__name__}-{seed}") for make in (dbt, gx, odcs) for seed in range(4)]


@pytest.mark.parametrize(("make", "seed"), DOCUMENTS)
def test_an_unknown_key_is_listed_wherever_it_stands(tmp_path, make, seed):
    document = random_document(make, seed)
    whole = Imported(tmp_path, document)
    assert whole.omissions == []
    draw = random.Random(seed)
    for path in maps_in(document):
        planted = copy.deepcopy(document)
        at(planted, path)["novelty"] = draw.choice([1, False, "text", [1], {"inner": 1}])
        imported = Imported(tmp_path, planted)
        spoils_a_test = path[-2:-1] == ("data_tests",) and "test_name" not in at(document, path)
        assert any(("with one name" if spoils_a_test else "novelty") in line for line in imported.omissions), path
        if CHECK_HOLDERS & set(path):
            assert len(checks_in(imported.text)) < len(checks_in(whole.text)), path


@pytest.mark.parametrize(("make", "seed"), DOCUMENTS)
def test_each_meaningful_key_shows_in_the_outcome(tmp_path, make, seed):
    document = random_document(make, seed)
    whole = Imported(tmp_path, document)
    for path in maps_in(document):
        for key in at(document, path):
            lacking = copy.deepcopy(document)
            del at(lacking, path)[key]
            (tmp_path / "lacking.json").write_text(json.dumps(lacking))
            done = sluice("import", "lacking.json", cwd=tmp_path)
            if done.status == 0:
                assert checks_in(done.out) != checks_in(whole.text), (path, key)
            else:
                assert "lacking.json" in done.err, (path, key, done)


@pytest.mark.parametrize(
    "document",
    [
        """
version: 2
exposures: [{name: board, owner: {name: Ann}}]
models:
  - name: t
    description: Orders
    config: {materialized: table, partition_by: {field: at}, contract: {enforced: false}, meta: {any: 1}}
    versions: [{v: 1, config: {alias: old}}]
    columns:
      - {name: a, data_type: int, tests: [not_null: {config: {tags: [x], store_failures: true, limit: 10}}]}
""",
        """
{"name": "s", "id": "1", "meta": {"any": 1}, "expectations": [{"type": "expect_column_values_to_not_be_null",
  "id": "2", "meta": {"any": 1}, "kwargs": {"column": "a", "result_format": {"any": 1}, "windows": null,
  "parse_strings_as_datetimes": false}}]}
""",
        """
kind: DataContract
apiVersion: v3.1.0
team: {members: [{username: ann}]}
slaProperties: [{property: retention, value: 3, unit: y}]
schema:
  - name: t
    physicalType: table
    quality: [{metric: rowCount, mustBe: 1, dimension: completeness, customProperties: [{property: p, value: 1}]}]
""",
    ],
    ids=["dbt", "gx", "odcs"],
)
def test_harmless_keys_are_not_listed(tmp_path, document):
    imported = Imported(tmp_path, document)
    assert (imported.omissions, len(checks_in(imported.text))) == ([], 1)

"""ODCS contracts, imported and run."""

import pytest

from support.importing import Imported, contract

DATA = """n,s,at,clock
1,ab,2024-01-01,09:00:00
1,a@b.co,2024-01-02 10:00:00,25:00:00
1,ab,2024-01-03,
,,,10:00:00
300,none,soon,11:00:00
"""
PASSES, FAILS = ("passed", None), ("failed", None)


def outcomes(folder, prop, version="v3.1.0"):
    imported = Imported(folder, contract(f"properties: [{{{prop}}}]", version))
    assert imported.omissions == []
    columns_exist, *rest = imported.outcomes(DATA)
    assert columns_exist == PASSES
    return rest


@pytest.mark.parametrize(
    ("prop", "expected"),
    [
        ("name: number, physicalName: n, required: true", [1]),
        ("name: n, required: false, unique: true", [2]),
        ("name: n, primaryKey: true", [1, 2]),
        ("name: s, logicalType: integer", [4]),
        ("name: at, logicalType: date", [2]),
        ("name: clock, logicalType: time, logicalTypeOptions: {maximum: '10:30:00'}", [1, 2]),
        ("name: n, logicalTypeOptions: {exclusiveMinimum: 1, maximum: 299}", [3, 1]),
        ("name: n, logicalTypeOptions: {minimum: 1, exclusiveMinimum: true}", [3]),
        ("name: n, logicalTypeOptions: {multipleOf: 100, format: u8}", [3, 1]),
        ("name: s, logicalType: string, logicalTypeOptions: {minLength: 3, maxLength: 4}", [2, 1]),
        ("name: s, logicalTypeOptions: {pattern: '^a', format: email}", [1, 3]),
        ("name: s, enum: [{value: ab}, {value: none}]", [1]),
    ],
)
def test_properties(tmp_path, prop, expected):
    assert outcomes(tmp_path, prop) == [("failed", rows) for rows in expected]


def test_a_date_of_3_0_may_have_a_time(tmp_path):
    assert outcomes(tmp_path, "name: at, logicalType: date", "v3.0.2") == [("failed", 1)]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("metric: nullValues, mustBe: 0", ("failed", 1)),
        ("metric: nullValues, mustBe: 0, severity: warning", ("warned", 1)),
        ("metric: nullValues, mustBeLessThan: 1", ("failed", 1)),
        ("metric: nullValues, mustBeLessOrEqualTo: 1", ("passed", 1)),
        ("metric: nullValues, mustBeLessThan: 20, unit: percent", ("failed", 1)),
        ("metric: nullValues, mustBeLessOrEqualTo: 20, unit: percent", ("passed", 1)),
        ("metric: missingValues, arguments: {missingValues: [null, none]}, mustBe: 0", ("failed", 2)),
        ("metric: invalidValues, arguments: {validValues: [ab]}, mustBe: 0", ("failed", 2)),
        ("metric: invalidValues, arguments: {pattern: '^ab$'}, mustBeLessOrEqualTo: 40, unit: percent", ("passed", 2)),
        ("metric: duplicateValues, mustBe: 0", ("failed", 1)),
        ("rule: duplicateCount, mustBeLessThan: 2", ("passed", 1)),
        ("rule: validValues, validValues: [ab, none]", ("failed", 1)),
    ],
)
def test_quality_of_a_property(tmp_path, rule, expected):
    assert outcomes(tmp_path, f"name: s, quality: [{{{rule}}}]") == [expected]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("metric: rowCount, mustBeGreaterThan: 5", FAILS),
        ("metric: rowCount, mustBeGreaterOrEqualTo: 5", PASSES),
        ("metric: rowCount, mustBeBetween: [4, 6]", PASSES),
        ("metric: rowCount, mustBeBetween: [1, 5]", FAILS),
        ("metric: duplicateValues, arguments: {properties: [n, s]}, mustBe: 0", ("failed", 1)),
    ],
)
def test_quality_of_a_table(tmp_path, rule, expected):
    assert Imported(tmp_path, contract(f"quality: [{{{rule}}}]")).outcomes(DATA) == [expected]


@pytest.mark.parametrize(
    ("prop", "reason"),
    [
        ("quality: [{type: sql, query: SELECT 1, mustBe: 1}]", "only library metrics"),
        ("quality: [{metric: nullValues, mustBeGreaterThan: 1}]", "no upper limit"),
        ("quality: [{metric: nullValues, mustBe: 3}]", "lower limit"),
        ("quality: [{metric: nullValues, mustBe: 0, arguments: {where: n > 1}}]", "`where` has no counterpart"),
        ("logicalType: time, physicalType: timetz", "offset"),
        ("semanticType: measure", "`semanticType`"),
        ("quality: [{metric: novel, mustBe: 0}]", "no counterpart"),
        ("logicalTypeOptions: {maxItems: 3}", "maxItems of t.s"),
        ("logicalType: date, logicalTypeOptions: {format: dd/MM/yyyy}", "date_format"),
        ("relationships: [{to: 'other.yaml#users.id'}]", "another contract"),
    ],
)
def test_omissions(tmp_path, prop, reason):
    (omission,) = Imported(tmp_path, contract(f"properties: [{{name: s, {prop}}}]")).omissions
    assert "line 4: " in omission
    assert reason in omission


@pytest.mark.parametrize(
    "link", ["{from: t.n, to: people.key}", "{from: [t.n], to: [schema/people_id/properties/key_id]}"]
)
def test_relationships_use_physical_names(tmp_path, link):
    people = (
        "  - {id: people_id, name: people, physicalName: p, properties: [{id: key_id, name: key, physicalName: k}]}"
    )
    imported = Imported(tmp_path, contract(f"relationships: [{link}]") + people)
    assert imported.outcomes(DATA, "--table", "t", p="k\n1\n") == [("failed", 1)]


def test_a_nested_property_is_required_only_where_its_object_is_there(tmp_path):
    table = "properties: [{name: home, logicalType: object, properties: [{name: zip, required: true}]}]"
    imported = Imported(tmp_path, contract(table))
    (tmp_path / "t.jsonl").write_text('{"home": {"zip": "1"}}\n{"home": {"zip": null}}\n{"home": null}\n')
    check = imported.run("t.jsonl")["tables"][0]["checks"][1]
    assert (check["asserted_rows"], check["failed_rows"]) == (2, 1)


def test_latency_is_freshness_and_servers_are_left_out(tmp_path):
    rest = "slaProperties: [{property: latency, value: 2, unit: d, element: t.at}]\nservers: [{host: example.invalid}]"
    imported = Imported(tmp_path, contract("properties: [{name: at}]") + rest)
    assert "example.invalid" not in imported.text
    assert imported.outcomes("at\n2024-01-01\n", "--now", "2024-01-04") == [PASSES, FAILS]


@pytest.mark.parametrize("version", ["v3.0.2", "v3.1.0"])
@pytest.mark.parametrize(
    ("prop", "failing"),
    [
        ("name: clock, logicalType: date, logicalTypeOptions: {format: 'HH:mm:ss'}", 1),
        ("name: clock, logicalType: timestamp, logicalTypeOptions: {format: 'HH:mm'}", 1),
        ("name: clock, logicalType: date, physicalType: TIME(3)", 1),
        ("name: at, logicalType: date, logicalTypeOptions: {format: 'yyyy-MM-dd HH:mm:ss'}", 1),
        ("name: at, logicalType: date, logicalTypeOptions: {format: yyyy-MM-dd}", 2),
    ],
)
def test_the_format_or_physical_type_says_which_kind_of_time(tmp_path, version, prop, failing):
    assert outcomes(tmp_path, prop, version) == [("failed", failing)]


def test_a_service_level_that_may_be_about_rows_is_listed(tmp_path):
    imported = Imported(tmp_path, contract("id: t") + "slaProperties: [{property: completeness, value: 99}]")
    assert "completeness" in imported.omissions[0]

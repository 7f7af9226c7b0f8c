"""dbt properties files, imported and run."""

import pytest

from support.dbt_cases import CASES, EXPECT, FAILS, ORDERS, PASSES, UTILS, failing, model
from support.importing import Imported

NOW = ("--now", "2024-01-07T00:00:00Z")


@pytest.mark.parametrize(("column", "test", "expected"), CASES)
def test_verdicts(tmp_path, column, test, expected):
    imported = Imported(tmp_path, model(column, test))
    assert imported.omissions == []
    assert imported.outcomes(ORDERS, *NOW) == expected


@pytest.mark.parametrize(
    ("test", "reason"),
    [
        ("my_own_test", "no rule"),
        ("not_null: {where: \"at > '{{ var('start') }}'\"}", "Jinja"),
        ("accepted_values: {values: ['{{ x }}']}", "Jinja"),
        ("not_null: {config: {enabled: '{{ target.name == 1 }}'}}", "Jinja"),
        ("not_null: {where: 'dateadd(day, 1, at) > now()'}", "unknown function"),
        ("not_null: {config: {fail_calc: sum(n)}}", "`fail_calc` has no counterpart"),
        ("not_null: {config: {error_if: '<5'}}", "not an upper limit"),
        ("not_null: {where: id > 1, config: {where: id > 2}}", "`where` is given twice"),
        ("not_null: {arguments: {config: {where: id > 1}}, config: {severity: warn}}", "keep one"),
        ("not_null: {config: {error_if: '>9', limit: 5}}", "`limit`"),
        ("not_null: {column_name: status}", "`column_name` is given twice"),
        (EXPECT + "column_values_to_be_null: {config: {row_condition: id = 1}}", "`row_condition` has no counterpart"),
        (
            EXPECT + "table_row_count_to_equal_other_table: {compare_model: ref('u'), row_condition: id=1}",
            "both tables",
        ),
        ("relationships: {to: users, field: id}", "must be ref"),
        (UTILS + "at_least_one: {group_by_columns: [status]}", "`group_by_columns` has no counterpart"),
        (EXPECT + r"column_values_to_not_match_regex: {regex: '\\d'}", "backslashes"),
    ],
)
def test_omissions(tmp_path, test, reason):
    imported = Imported(tmp_path, model("id", test))
    (omission,) = imported.omissions
    assert "original.yml, line 6: " in omission
    assert reason in omission
    assert imported.suite == {"checks": []}


def test_a_threshold_on_distinct_values_is_kept_on_the_strict_side(tmp_path):
    imported = Imported(tmp_path, model("id", "unique: {config: {error_if: '>1', warn_if: '>1'}}"))
    assert "distinct values" in imported.omissions[0]
    assert imported.outcomes(ORDERS) == failing(2)


def test_an_expression_is_not_taken_for_a_column(tmp_path):
    assert "is an expression" in Imported(tmp_path, model(None, "unique: {column_name: id || status}")).omissions[0]


@pytest.mark.parametrize(
    ("to", "table"),
    [("ref('users')", "users"), ("ref('shop', 'users')", "users"), ("source('raw', 'users')", "raw.users")],
)
def test_the_other_table_of_a_relationship_joins_the_suite(tmp_path, to, table):
    imported = Imported(tmp_path, model("user_id", f'relationships: {{to: "{to}", field: id}}'))
    assert imported.suite["tables"][table] == {}
    assert imported.outcomes(ORDERS, **{table: "id\n7\n8\n"}) == failing(1)


def test_equal_rowcount(tmp_path):
    imported = Imported(tmp_path, model(None, UTILS + "equal_rowcount: {compare_model: ref('users')}"))
    assert imported.outcomes(ORDERS, users="id\n7\n8\n") == FAILS


def test_what_is_disabled_or_untested_asks_for_no_data(tmp_path):
    imported = Imported(
        tmp_path,
        """
seeds:
  - {name: plain, description: '{{ doc("plain") }}'}
  - {name: old, config: {enabled: false}, columns: [{name: id, tests: [unique]}]}
snapshots:
  - name: kept
    columns: [{name: a-b, quote: true, tests: [not_null, unique: {config: {enabled: false}}]}]
""",
    )
    assert imported.omissions == []
    assert imported.suite == {"tables": {"kept": {"checks": [{"not_null": "a-b"}]}}}
    assert "unique on kept.a-b is disabled" in imported.text


def test_constraints(tmp_path):
    imported = Imported(
        tmp_path,
        """
models:
  - name: orders
    columns: [{name: id, constraints: [type: primary_key]}]
    constraints: [{type: check, expression: total >= 0}]
""",
    )
    assert imported.outcomes(ORDERS) == [("failed", 2), ("failed", 2), ("failed", 1)]


def test_source_freshness_is_inherited_and_overridden(tmp_path):
    imported = Imported(
        tmp_path,
        """
sources:
  - name: raw
    loaded_at_field: at
    freshness: {warn_after: {count: 12, period: hour}, error_after: {count: 3, period: day}}
    tables:
      - name: inherits
      - {name: filtered, config: {freshness: {warn_after: null, filter: id = 1}}}
      - {name: exempt, freshness: null}
      - {name: by_metadata, loaded_at_field: null}
""",
    )
    assert list(imported.suite["tables"]) == ["raw.inherits", "raw.filtered"]
    assert ["raw.by_metadata" in omission for omission in imported.omissions] == [True]
    assert imported.outcomes(ORDERS, "--table", "raw.inherits", *NOW) == [("passed", None), ("warned", None)]
    assert imported.outcomes(ORDERS, "--table", "raw.filtered", *NOW) == FAILS


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (["2020-01-01", "2024-01-07 01:00"], FAILS),
        (["2024-01-07 01:00"], FAILS),
        (["2024-01-06", "2030-01-01"], PASSES),
    ],
)
def test_a_time_in_the_future_is_not_recent_data(tmp_path, times, expected):
    imported = Imported(tmp_path, model("at", EXPECT + "row_values_to_have_recent_data: {datepart: day, interval: 2}"))
    assert imported.omissions == []
    assert imported.outcomes("\n".join(["at", *times]), *NOW) == expected


def test_a_row_count_filtered_on_its_own_side_only(tmp_path):
    arguments = "{compare_model: ref('users'), row_condition: total > 15, compare_row_condition: 1=1}"
    imported = Imported(tmp_path, model(None, EXPECT + "table_row_count_to_equal_other_table: " + arguments))
    assert imported.omissions == []
    assert imported.outcomes(ORDERS, users="id\n7\n8\n") == PASSES


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ("config: {contract: {enforced: true}}", "the contract of t"),
        ("constraints: [{type: unique, columns: [a], expression: NULLS NOT DISTINCT}]", "`expression`"),
        ("versions: [{v: 1, columns: [{include: all, exclude: [a]}]}]", "`columns` in models.t.versions.1"),
        ("test: [unique]", "`test` in models.t"),
    ],
)
def test_what_a_model_asks_besides_tests_is_listed(tmp_path, keys, reason):
    (omission,) = Imported(tmp_path, f"models: [{{name: t, {keys}}}]").omissions
    assert reason in omission


def test_freshness_in_config_is_laid_over_that_beside_it(tmp_path):
    table = "{name: t, freshness: {error_after: {count: 1, period: day}}, config: {freshness: {filter: id = 1}}}"
    imported = Imported(tmp_path, f"sources: [{{name: raw, loaded_at_field: at, tables: [{table}]}}]")
    assert imported.outcomes(ORDERS, *NOW) == FAILS

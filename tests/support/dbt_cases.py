"""dbt tests, each with what it finds in ORDERS once it is imported."""

ORDERS = """id,status,total,user_id,at
1,paid,10,7,2024-01-01
1,paid,0,7,2024-01-02
1,lost,-5,9,2024-01-03
,lost,20,,2024-01-04
,,30,8,2024-01-05
2,"",,8,
"""


def model(column, test):
    if column is None:
        return f"models:\n  - name: orders\n    data_tests:\n      - {test}\n"
    return f"models:\n  - name: orders\n    columns:\n      - name: {column}\n        tests:\n          - {test}\n"


def failing(rows):
    return [("failed", rows)]


PASSES, FAILS = [("passed", None)], [("failed", None)]


UTILS, EXPECT = "dbt_utils.", "dbt_expectations.expect_"


CASES = [
    ("id", "not_null", failing(2)),
    ("id", "unique", failing(2)),
    (None, "unique: {column_name: user_id}", failing(2)),
    ("status", "accepted_values: {values: [paid]}", failing(3)),
    ("status", "accepted_values: {arguments: {values: [paid, lost]}}", failing(1)),
    ("status", "{test_name: accepted_values, name: known, values: [paid, lost]}", failing(1)),
    ("total", "accepted_values: {values: [10.0, 20, 30], quote: false}", failing(2)),
    ("id", "not_null: {config: {where: total > 25}}", failing(1)),
    ("id", "not_null: {where: total > 25}", failing(1)),
    ("id", "not_null: {arguments: {config: {where: total > 25, severity: warn}}}", [("warned", 1)]),
    ("id", "not_null: {arguments: {config: {where: total > 25}}, config: {tags: [x]}}", failing(1)),
    ("id", "not_null: {config: {severity: WARN, error_if: '>0'}}", [("warned", 2)]),
    ("id", "not_null: {config: {severity: warn, warn_if: '>2'}}", [("passed", 2)]),
    ("id", "not_null: {config: {error_if: '>2'}}", [("passed", 2), ("warned", 2)]),
    ("id", "not_null: {config: {error_if: '>=2', warn_if: '>5'}}", failing(2)),
    ("total", UTILS + "accepted_range: {min_value: 0}", failing(1)),
    ("total", UTILS + "accepted_range: {min_value: 0, max_value: 30, inclusive: false}", failing(3)),
    ("total", UTILS + "accepted_range: {max_value: user_id + 4}", failing(1)),
    ("at", UTILS + "accepted_range: {max_value: \"'2024-01-03'\"}", failing(2)),
    ("total", UTILS + "expression_is_true: {expression: '> 0'}", failing(2)),
    (None, UTILS + "expression_is_true: {expression: total > user_id}", failing(2)),
    ("status", UTILS + "not_accepted_values: {values: [lost]}", failing(2)),
    ("status", UTILS + "not_empty_string", failing(1)),
    ("id", UTILS + "not_null_proportion: {at_least: 0.6}", [("passed", 2)]),
    ("id", UTILS + "not_null_proportion: {at_least: 0.7}", failing(2)),
    (None, UTILS + "unique_combination_of_columns: {combination_of_columns: [id, user_id]}", failing(1)),
    ("id", UTILS + "at_least_one", PASSES),
    ("id", UTILS + "at_least_one: {where: total > 15}", FAILS),
    ("id", UTILS + "not_constant: {where: total < 15}", FAILS),
    (None, UTILS + "recency: {field: at, datepart: day, interval: 1}", FAILS),
    (None, UTILS + "recency: {field: at, datepart: week, interval: 1}", PASSES),
    ("at", EXPECT + "row_values_to_have_recent_data: {datepart: hour, interval: 48}", PASSES),
    ("status", EXPECT + "column_values_to_be_in_set: {value_set: [paid, lost]}", failing(2)),
    ("status", EXPECT + "column_distinct_values_to_be_in_set: {value_set: [paid, lost, '']}", failing(1)),
    ("total", EXPECT + "column_values_to_be_between: {min_value: 0, strictly: true, row_condition: id=1}", failing(2)),
    ("status", EXPECT + "column_values_to_match_regex: {regex: AI, flags: i}", failing(3)),
    ("status", EXPECT + "column_values_to_not_match_regex_list: {regex_list: [p, a, o]}", [("passed", 0)]),
    ("status", EXPECT + "column_values_to_not_match_regex_list: {regex_list: [p, o], match_on: all}", failing(4)),
    (None, EXPECT + "column_pair_values_A_to_be_greater_than_B: {column_A: total, column_B: id}", failing(2)),
    (
        None,
        EXPECT + "column_pair_values_to_be_in_set: {column_A: id, column_B: user_id, value_pairs_set: [[1, 7]]}",
        failing(3),
    ),
    ("user_id", EXPECT + "column_distinct_count_to_be_greater_than: {value: 3}", FAILS),
    ("user_id", EXPECT + "column_distinct_count_to_be_less_than: {value: 4}", PASSES),
    (None, EXPECT + "table_row_count_to_be_between: {min_value: 6, strictly: true}", FAILS),
    (None, EXPECT + "table_columns_to_contain_set: {column_list: [ID, at], transform: upper}", PASSES),
    (None, EXPECT + "table_columns_to_match_set: {column_list: [id, at]}", FAILS),
]

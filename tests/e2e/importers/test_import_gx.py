"""Great Expectations suites, imported and run."""

import io

import pandas as pd
import pytest

from support.importing import Imported, gx_suite

DATA = """a,b,s
1,1.0,apple
2,1,banana
2,,cherry
,3,apple
,,
4,5,it's
"""
PAIR = {"column_A": "a", "column_B": "b"}
BOTH = {"column_list": ["a", "b"]}
PASSES, FAILS = ("passed", None), ("failed", None)


def on(column, **kwargs):
    return {"column": column, **kwargs}


CASES = [
    ("column_to_exist", on("z"), [FAILS]),
    ("table_columns_to_match_ordered_list", {"column_list": ["b", "a", "s"]}, [FAILS]),
    ("table_columns_to_match_set", {"column_set": ["b", "a", "s"]}, [PASSES]),
    ("table_columns_to_match_set", {"column_set": ["b"], "exact_match": False}, [PASSES]),
    ("table_row_count_to_equal", {"value": 6}, [PASSES]),
    ("table_row_count_to_be_between", {"max_value": 6, "strict_max": True}, [FAILS]),
    ("column_values_to_not_be_null", on("a", mostly=0.6), [("passed", 2)]),
    ("column_values_to_be_null", on("a"), [("failed", 4)]),
    ("column_values_to_be_unique", on("a"), [("failed", 2)]),
    ("column_values_to_be_in_set", on("s", value_set=["apple", None]), [("failed", 3)]),
    ("column_values_to_be_in_set", on("s", value_set=[]), [("failed", 5)]),
    ("column_values_to_not_be_in_set", on("b", value_set=[1]), [("failed", 2)]),
    ("column_values_to_be_between", on("a", min_value=1, strict_min=True, max_value=None), [("failed", 1)]),
    ("column_values_to_be_between", on("s", min_value="b", max_value="d"), [("failed", 3)]),
    ("column_value_lengths_to_be_between", on("s", min_value=5, max_value=5.5), [("failed", 3)]),
    ("column_values_to_match_regex", on("s", regex="an|'"), [("failed", 3)]),
    ("column_values_to_not_match_regex", on("s", regex="pp"), [("failed", 2)]),
    ("column_values_to_match_regex_list", on("s", regex_list=["a", "e"]), [("failed", 1)]),
    ("column_values_to_match_regex_list", on("s", regex_list=["a", "e"], match_on="all"), [("failed", 3)]),
    ("column_values_to_not_match_regex_list", on("s", regex_list=["^b", "^c"]), [("failed", 2)]),
    ("column_values_to_match_like_pattern", on("s", like_pattern="a%"), [("failed", 3)]),
    ("column_values_to_not_match_like_pattern_list", on("s", like_pattern_list=["a%", "%y"]), [("failed", 3)]),
    ("column_pair_values_to_be_equal", PAIR, [("failed", 4)]),
    ("column_pair_values_to_be_equal", {**PAIR, "ignore_row_if": "either_value_is_missing"}, [("failed", 2)]),
    ("column_pair_values_to_be_equal", {**PAIR, "ignore_row_if": "neither"}, [("failed", 5)]),
    ("column_pair_values_a_to_be_greater_than_b", {**PAIR, "or_equal": True}, [("failed", 3)]),
    ("column_pair_values_to_be_in_set", {**PAIR, "value_pairs_set": [[1, 1], [2, None]]}, [("failed", 3)]),
    ("multicolumn_sum_to_equal", {**BOTH, "sum_total": 3}, [("failed", 4)]),
    ("select_column_values_to_be_unique_within_record", BOTH, [("failed", 1)]),
    ("compound_columns_to_be_unique", BOTH, [("passed", 0)]),
    ("column_mean_to_be_between", on("a", min_value=2.25, max_value=2.25), [PASSES]),
    ("column_sum_to_be_between", on("a", max_value=8), [FAILS]),
    ("column_stdev_to_be_between", on("a", min_value=1.25, max_value=1.26), [PASSES]),
    ("column_min_to_be_between", on("a", min_value=1, strict_min=True), [PASSES, ("failed", 1)]),
    ("column_max_to_be_between", on("a", min_value=4, strict_min=True), [PASSES, FAILS]),
    ("column_unique_value_count_to_be_between", on("a", min_value=3, max_value=3), [PASSES]),
    ("column_distinct_values_to_equal_set", on("a", value_set=[1, 2, 3, 4]), [("passed", 0), FAILS]),
    ("column_proportion_of_unique_values_to_be_between", on("a", min_value=0.75, max_value=1), [("passed", 1)]),
    ("column_proportion_of_unique_values_to_be_between", on("a", min_value=0.76), [("failed", 1)]),
    ("column_proportion_of_non_null_values_to_be_between", on("a", min_value=0.7), [("failed", 2)]),
]


@pytest.mark.parametrize(("name", "kwargs", "expected"), CASES)
def test_verdicts(tmp_path, name, kwargs, expected):
    imported = Imported(tmp_path, gx_suite(f"expect_{name}", **kwargs))
    assert imported.omissions == []
    assert imported.outcomes(DATA) == expected


@pytest.mark.parametrize(("severity", "status"), [("critical", "failed"), ("warning", "warned"), ("info", "warned")])
def test_severity(tmp_path, severity, status):
    expectation = {"type": "expect_column_values_to_not_be_null", "kwargs": on("a"), "severity": severity}
    assert Imported(tmp_path, {"name": "s", "expectations": [expectation]}).outcomes(DATA) == [(status, 2)]


def test_row_count_of_another_table(tmp_path):
    imported = Imported(tmp_path, gx_suite("expect_table_row_count_to_equal_other_table", other_table_name="other"))
    assert imported.outcomes(DATA, other=DATA) == [PASSES]


def rows_where(folder, condition, parser):
    suite = gx_suite("expect_table_row_count_to_be_between", row_condition=condition, condition_parser=parser)
    imported = Imported(folder, suite)
    assert imported.omissions == []
    (folder / "data.csv").write_text(DATA)
    return imported.run("data.csv")["tables"][0]["checks"][0]["observed"]


@pytest.mark.parametrize(
    "condition",
    [
        "a == 2",
        "a != 2",
        "a != b",
        "~(a > 1)",
        "not a > 1 and b > 0",
        "a == 1 | a == 2 & s == 'cherry'",
        "(a == 1 or a == 2) and s != 'cherry'",
        "1 < a <= 2",
        "a * 2 - 1 > b",
        "a > -1",
        's == "it\'s"',
        r"s == 'it\'s'",
        "s in ['apple', 'cherry']",
        "`s` not in ('apple',)",
        "s in []",
        "a.isnull()",
        "~a.notna() & b.notnull()",
        "~s.isin(['apple'])",
        "a.between(2, 4)",
    ],
)
def test_a_pandas_condition_picks_the_rows_that_pandas_does(tmp_path, condition):
    assert rows_where(tmp_path, condition, "pandas") == len(pd.read_csv(io.StringIO(DATA)).query(condition))


def compare(column, operator, parameter):
    return {"type": "comparison", "column": {"name": column}, "operator": operator, "parameter": parameter}


A_IS_NULL = {"type": "nullity", "column": {"name": "a"}, "is_null": True}


@pytest.mark.parametrize(
    ("condition", "parser", "rows"),
    [
        ('s = "apple" AND `a` IS NOT NULL', "spark", 1),
        ("a != 2", "spark", 2),
        ('col("a") >= 2', "great_expectations", 3),
        ('col("s")=="apple"', "great_expectations__experimental__", 2),
        ('col("b").notNull()', "great_expectations", 4),
        (compare("a", "!=", 2), None, 4),
        (compare("s", "NOT_IN", ["apple"]), None, 4),
        ({"type": "or", "conditions": [A_IS_NULL, compare("a", "IN", [1, 4])]}, None, 4),
        ({"type": "and", "conditions": [A_IS_NULL, compare("b", ">", 0)]}, None, 1),
        ({"type": "pass_through", "pass_through_filter": "a == 2"}, "pandas", 2),
    ],
)
def test_other_conditions(tmp_path, condition, parser, rows):
    assert rows_where(tmp_path, condition, parser) == rows


def pandas(condition):
    return on("a", row_condition=condition, condition_parser="pandas")


@pytest.mark.parametrize(
    ("name", "kwargs", "reason"),
    [
        ("column_values_to_be_increasing", on("a"), "no rule"),
        ("column_values_to_be_between", on("a", min_value={"$PARAMETER": "low"}), "run time"),
        ("column_values_to_match_regex", on("s", regex="(?<=a)b"), "RE2"),
        ("column_values_to_not_match_regex", on("s", regex="a{,2}"), "RE2"),
        ("column_values_to_not_be_null", on("a", novel=False), "`novel` has no counterpart"),
        ("column_values_to_be_unique", on("a", parse_strings_as_datetimes=True), "`parse_strings_as_datetimes`"),
        ("column_values_to_be_between", on("a", min_value=5, parse_strings_as_datetimes=True), "ISO 8601"),
        ("column_pair_values_to_be_equal", {**PAIR, "allow_cross_type_comparisons": True}, "`allow_cross_type"),
        ("table_row_count_to_equal_other_table", {"other_table_name": "u", "row_condition": A_IS_NULL}, "both tables"),
        ("column_values_to_not_be_null", on("a", mostly=95), "share"),
        ("column_values_to_not_be_null", on("a", row_condition="a == 1"), "condition_parser"),
        ("column_values_to_not_be_null", pandas("s.str.len() > 1"), "row condition"),
        ("column_values_to_not_be_null", pandas("a > @limit"), "row condition"),
        ("column_values_to_not_be_null", pandas("(" * 10000), "nested"),
    ],
)
def test_omissions(tmp_path, name, kwargs, reason):
    imported = Imported(tmp_path, gx_suite(f"expect_{name}", **kwargs))
    (omission,) = imported.omissions
    assert f"line 1: expect_{name}" in omission
    assert reason in omission
    assert imported.suite == {"checks": []}


@pytest.mark.parametrize(
    ("name", "kwargs", "reason", "outcome"),
    [
        ("column_mean_to_be_between", on("a", min_value=3, strict_min=True), "strict bound", FAILS),
        ("column_values_to_be_of_type", on("s", type_="int64"), "stored", ("failed", 5)),
        ("column_values_to_be_in_type_list", on("b", type_list=["IntegerType", "FLOAT"]), "stored", ("passed", 0)),
        ("column_to_exist", on("a", column_index=1), "position", PASSES),
    ],
)
def test_a_near_match_is_kept_and_listed(tmp_path, name, kwargs, reason, outcome):
    imported = Imported(tmp_path, gx_suite(f"expect_{name}", **kwargs))
    assert reason in imported.omissions[0]
    assert imported.outcomes(DATA) == [outcome]


def test_a_pair_of_texts_is_compared_as_times(tmp_path):
    suite = gx_suite("expect_column_pair_values_a_to_be_greater_than_b", **PAIR, parse_strings_as_datetimes=True)
    imported = Imported(tmp_path, suite)
    assert "date_format" in imported.omissions[0]
    times = {
        "a": ["2024-01-01T10:00:00+05:00", "9/1/2025", "2024-02-01"],
        "b": ["2024-01-01T09:00:00Z", "1/5/2026", "2024-01-01"],
    }
    pd.DataFrame(times).to_parquet(tmp_path / "t.parquet")
    assert imported.run("t.parquet")["tables"][0]["checks"][0]["failed_rows"] == 2


@pytest.mark.parametrize(
    ("name", "kwargs", "status"),
    [
        ("column_to_exist", on("A"), "failed"),
        ("table_columns_to_match_set", {"column_set": ["A", "b", "s"]}, "failed"),
        ("table_columns_to_match_ordered_list", {"column_list": ["a", "b", "s "]}, "failed"),
        ("column_values_to_be_between", on("A", min_value=0), "error"),
        ("column_values_to_not_be_null", pandas("B == 1"), "error"),
    ],
)
def test_names_are_case_sensitive(tmp_path, name, kwargs, status):
    imported = Imported(tmp_path, gx_suite(f"expect_{name}", **kwargs))
    assert imported.omissions == []
    assert imported.outcomes(DATA)[0][0] == status


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_what_is_missing_is_what_pandas_finds_missing(tmp_path, kind):
    words = ["paid", "NA", "N/A", "n/a", "None", "NULL", "#NA", "-1.#IND", "-nan", "NaT", "\\N", "none", ""]
    path = tmp_path / f"t.{kind}"
    if kind == "csv":
        path.write_text("n,s\n" + "".join(f'1,"{word}"\n' for word in words))
    else:
        pd.DataFrame({"s": words}).to_parquet(path)
    column = getattr(pd, f"read_{kind}")(path)["s"]
    expectations = [
        {"type": "expect_column_values_to_not_be_null", "kwargs": on("s")},
        {"type": "expect_column_values_to_be_in_set", "kwargs": on("s", value_set=["paid"])},
    ]
    checks = Imported(tmp_path, {"expectations": expectations}).run(path)["tables"][0]["checks"]
    assert [check["failed_rows"] for check in checks] == [column.isna().sum(), (column.dropna() != "paid").sum()]

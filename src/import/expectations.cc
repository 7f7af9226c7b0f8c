#include "import/expectations.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "value/number.h"

namespace sluice::importing {
namespace {

Bound low(Given& given) {
  return given.bound("min_value", given.flag(given.is_dbt() ? "strictly" : "strict_min", false));
}
Bound high(Given& given) {
  return given.bound("max_value", given.flag(given.is_dbt() ? "strictly" : "strict_max", false));
}
Values value_set(Given& given) { return given.values("value_set", "quote_values"); }

Drafts count_between(Draft draft, Given& given) {
  const Bound most = high(given);
  return {with_count_range(std::move(draft), low(given), most)};
}

Drafts count_equal(Draft draft, Given& given) {
  const Bound count{given.get("value").as_text()};
  if (count.text.empty()) fail("`value` is empty");
  return {with_count_range(std::move(draft), count, count)};
}

// The table's shape.

/// dbt_expectations brings all names to one case before it compares them, and Sluice ignores case.
void pass_over_case(Given& given) {
  if (given.is_dbt()) given.pass_over("transform");
}

Drafts column_exists(Given& given) {
  pass_over_case(given);
  Draft draft = has_columns({given.column()}, true);
  if (given.find("column_index") != nullptr) draft.inexact("the column's position is not checked");
  return {draft};
}

Draft column_list(Given& given, std::string_view key, bool allow_extra) {
  pass_over_case(given);
  return has_columns(given.get(key).as_texts(), allow_extra);
}

Drafts column_set(Given& given) {
  if (given.is_dbt()) return {column_list(given, "column_list", false)};
  return {column_list(given, "column_set", !given.flag("exact_match", true))};
}

Drafts same_row_count(Given& given) {
  const std::string other = given.is_dbt() ? given.relation("compare_model") : given.get("other_table_name").as_text();
  const Node* condition = given.find("row_condition");
  const bool is_filtered = condition != nullptr && (condition->is_map() || !condition->as_text().empty());
  const std::string other_condition = given.is_dbt() ? given.text("compare_row_condition", "") : "";
  if (other_condition.empty() && is_filtered)
    fail("`row_condition` filters both tables, and `reconcile` can filter only its own");
  if (!other_condition.empty() && other_condition != "1=1") fail("`compare_row_condition` has no counterpart");
  return {Draft("reconcile").set("of", "count").against(other)};
}

/// Our name for a type of Python, NumPy, Spark or SQL.
std::string type_named(const std::string& name) {
  static const std::pair<RE2, const char*> kinds[] = {
      {"u?int(eger)?\\d*|(big|small|tiny)int|long|short", "integer"},
      {"float\\d*|double( precision)?|real|decimal|numeric|number", "number"},
      {"bool(ean)?_?", "boolean"},
      {"date", "date"},
      {"datetime(64.*)?|timestamp.*", "timestamp"},
      {"str(ing)?_?|text|n?(var)?char|character varying", "text"}};
  static const RE2 suffix(R"(d?type$|\(.*)");
  std::string bare = lower(name);
  RE2::Replace(&bare, suffix, "");
  for (const auto& [pattern, kind] : kinds) {
    if (RE2::FullMatch(bare, pattern)) return kind;
  }
  fail("the type {} has no counterpart", quote(name));
}

Drafts of_type(Given& given, std::string_view key) {
  std::set<std::string> kinds;
  for (const std::string& name : given.get(key).as_texts()) kinds.insert(type_named(name));
  if (kinds.contains("number")) kinds.erase("integer");
  if (kinds.size() != 1) fail("a column can be checked for only one kind of type");
  return {Draft("type", given.column())
              .set("is", *kinds.begin())
              .inexact("the values are checked for being readable as the type, not for how they are stored")};
}

// One value.

Draft values_in_set(Given& given) {
  const std::string field = given.column();
  if (!given.is_dbt())
    return given.find("value_set") != nullptr ? in_set(field, value_set(given)) : has_columns({field}, true);
  // dbt_expectations joins with the set, and a null finds no partner there.
  return satisfies(format("{} IS NOT NULL AND {}", sql_name(field), value_set(given).hold(sql_name(field))));
}

Drafts values_not_in_set(Given& given) {
  const Values values = value_set(given);
  return {not_in_set(given.column(), values)};
}

Drafts values_between(Given& given) {
  const Bound upper = high(given);
  const Bound lower = low(given);
  return {in_range(given.column(), lower, upper)};
}

std::string finds_pattern(Given& given, const std::string& pattern) {
  if (given.is_dbt() && !given.flag("is_raw", false) && pattern.find(R"(\\)") != std::string::npos)
    fail("warehouses differ on whether two backslashes stand for one");
  const std::string flags = given.text("flags", "");
  if (!flags.empty() && flags != "i" && flags != "c") fail("the flags {} have no counterpart", quote(flags));
  return finds(given.column(), (flags == "i" ? "(?i)" : "") + pattern);
}

std::string is_like(Given& given, const std::string& pattern) {
  return format("{} LIKE {}", sql_name(given.column()), sql_text(pattern));
}

using PatternTest = std::string (*)(Given&, const std::string&);

Texts pattern_tests(Given& given, std::string_view key, PatternTest test) {
  Texts tests;
  for (const std::string& pattern : given.get(key).as_texts()) tests.push_back(test(given, pattern));
  return tests;
}

bool on_all(Given& given) {
  const Node* choice = given.find("match_on");
  return choice != nullptr && chosen(*choice, {"any", "all"}) == "all";
}

Drafts matching(Given& given, std::string_view key, PatternTest test) {
  const bool needs_all = on_all(given);
  return {satisfies(sql_join(pattern_tests(given, key, test), needs_all ? "AND" : "OR"))};
}

Drafts not_matching(Given& given, std::string_view key, PatternTest test) {
  // By default dbt_expectations is content if any one of the patterns is not found.
  const bool none = !given.is_dbt() || on_all(given);
  return {satisfies(format("NOT ({})", sql_join(pattern_tests(given, key, test), none ? "OR" : "AND")))};
}

// Several values of one row.

/// `ignore_row_if`, as a choice of the `unique` rule's `nulls`.
std::string ignored_rows(Given& given) {
  const std::string choice = given.text("ignore_row_if", "all_values_are_missing");
  if (choice == "all_values_are_missing" || choice == "both_values_are_missing") return "skip_all";
  if (choice == "any_value_is_missing" || choice == "either_value_is_missing") return "skip_any";
  if (choice == "never" || choice == "neither") return "equal";
  fail("`ignore_row_if` cannot be {}", quote(choice));
}

Texts sql_names(Texts fields) {
  std::ranges::transform(fields, fields.begin(), sql_name);
  return fields;
}

/// In dbt a null condition passes. In Great Expectations it fails, in the rows that are not ignored.
Drafts across(Given& given, const Texts& columns, const std::string& condition) {
  if (given.is_dbt()) return {satisfies(condition)};
  Draft draft = satisfies(format("({}) IS TRUE", condition));
  const std::string ignored = ignored_rows(given);
  if (ignored != "equal")
    draft.where(join(columns, ignored == "skip_all" ? " IS NOT NULL OR " : " IS NOT NULL AND ") + " IS NOT NULL");
  return {draft};
}

Texts column_pair(Given& given) { return sql_names({given.column("column_A"), given.column("column_B")}); }

Drafts pair_compared(Given& given, std::string_view sign) {
  const Texts pair = column_pair(given);
  const bool as_times = !given.is_dbt() && given.flag("parse_strings_as_datetimes", false);
  if (!as_times) return across(given, pair, format("{} {} {}", pair[0], sign, pair[1]));
  Drafts drafts = across(given, pair, format("CAST({} AS timestamp) {} CAST({} AS timestamp)", pair[0], sign, pair[1]));
  drafts[0].inexact(
      "`parse_strings_as_datetimes` guesses the form of a time; here one that is not ISO 8601 needs the "
      "table's `date_format`");
  return drafts;
}

Drafts pair_in_set(Given& given) {
  const Texts pair = column_pair(given);
  const auto equals = [&](size_t side, const Node& values) {
    const Node& value = values.children[side];
    return pair[side] + (value.is_null() ? " IS NULL" : " = " + given.value(value));
  };
  Texts choices;
  for (const Node& values : given.get("value_pairs_set").children) {
    if (!values.is_list() || values.children.size() != 2) fail("each pair must be a list of two values");
    const std::string second = equals(1, values);
    choices.push_back(equals(0, values) + " AND " + second);
  }
  return across(given, pair, sql_join(choices, "OR"));
}

Drafts row_sum(Given& given) {
  if (given.is_dbt()) fail(kNoRule);  // There it is the sum of whole columns.
  const Texts columns = sql_names(given.columns("column_list"));
  return across(given, columns, format("{} = {}", join(columns, " + "), given.value(given.get("sum_total"))));
}

Drafts unique_within_row(Given& given) {
  constexpr size_t kMostColumns = 30;
  if (given.is_dbt()) fail(kNoRule);
  const Texts columns = sql_names(given.columns("column_list"));
  if (columns.size() > kMostColumns) fail("more than {} columns make too many pairs", kMostColumns);
  Texts tests;
  for (size_t i = 0; i < columns.size(); ++i) {
    for (size_t j = i + 1; j < columns.size(); ++j)
      tests.push_back(format("coalesce({0} <> {1}, {0} IS NOT NULL OR {1} IS NOT NULL)", columns[i], columns[j]));
  }
  return across(given, columns, sql_join(tests, "AND"));
}

// A whole column.

Drafts no_clashes(const Given& given, const Texts& fields, const std::string& nulls) {
  Draft draft = unique(fields, nulls);
  if (!given.is_dbt()) draft.set("keep", "none");
  return {draft};
}

/// Gives one end to the `aggregate` check that is first among the drafts, and adds what a strict one needs.
void bound_aggregate(Drafts& drafts, const std::string& field, const std::string& figure, const Bound& bound, End end) {
  if (bound.is_open()) return;
  drafts[0].set(end == End::Lower ? "min" : "max", bound.text);
  if (!bound.strict) return;
  if (figure != "min" && figure != "max") {
    drafts[0].inexact("a figure that equals a strict bound passes");
    return;
  }
  // The least value is above a bound if every value is, and below one if any is. The greatest is the other way round.
  const bool is_about_every_value = figure == (end == End::Lower ? "min" : "max");
  if (is_about_every_value) {
    drafts.push_back(inside(field, bound, end));
  } else {
    drafts.push_back(Draft("row_count").set("min", "1").where(compared(field, bound, end)));
  }
}

Drafts aggregate(Given& given, const std::string& figure) {
  const std::string field = given.column();
  const Bound lower = low(given);
  const Bound upper = high(given);
  if (lower.is_open() && upper.is_open()) return {has_columns({field}, true)};
  Drafts drafts = {Draft("aggregate", field).set("of", figure)};
  bound_aggregate(drafts, field, figure, lower, End::Lower);
  bound_aggregate(drafts, field, figure, upper, End::Upper);
  return drafts;
}

Draft distinct_count(Given& given) {
  if (given.is_dbt()) given.pass_over("quote_values");
  return {"distinct_count", given.column()};
}

Drafts distinct_count_inside(Given& given, End end) {
  const Bound bound{.text = given.get("value").as_text(), .strict = true};
  const Draft draft = distinct_count(given);
  return {end == End::Lower ? with_count_range(draft, bound, {}) : with_count_range(draft, {}, bound)};
}

Drafts compound_key(Given& given) {
  const std::string nulls = ignored_rows(given);
  return no_clashes(given, given.columns("column_list"), nulls);
}

Drafts share_of_filled(Given& given) {
  const Bound most = high(given);
  const Bound least = low(given);
  return {with_share(Draft("not_null", given.column()), least, most)};
}

/// The rows that pass `unique` are one for each distinct value.
Drafts share_of_distinct(Given& given) {
  const Bound most = high(given);
  const Bound least = low(given);
  return {with_share(unique({given.column()}, "skip_any"), least, most)};
}

Draft contains_set(Given& given) {
  if (given.flag("parse_strings_as_datetimes", false)) fail("`parse_strings_as_datetimes` has no counterpart");
  if (given.is_dbt() && !given.flag("quote_values", true) && !Values::of(given.get("value_set")).is_sql)
    fail("values in SQL have no counterpart here");
  return Draft("required_values", given.column()).set("values", Values::of(given.get("value_set")).items);
}

/// A time in the future is no sign of recent data there.
Drafts recent_data(Given& given) {
  const std::string field = given.column();
  Draft draft = fresh(field, max_age_of(given));
  return {draft.where(format("CAST({} AS timestamp) <= now()", sql_name(field)))};
}

constexpr Translation kExpectations[] = {
    {"column_to_exist", column_exists},
    {"table_columns_to_match_set", column_set},
    {"table_columns_to_contain_set", [](Given& g) -> Drafts { return {column_list(g, "column_list", true)}; }},
    {"table_columns_to_match_ordered_list",
     [](Given& g) -> Drafts { return {column_list(g, "column_list", false).set("ordered", "true")}; }},
    {"table_row_count_to_be_between", [](Given& g) { return count_between(Draft("row_count"), g); }},
    {"table_row_count_to_equal", [](Given& g) { return count_equal(Draft("row_count"), g); }},
    {"table_row_count_to_equal_other_table", same_row_count},
    {"column_values_to_be_of_type", [](Given& g) { return of_type(g, g.is_dbt() ? "column_type" : "type_"); }},
    {"column_values_to_be_in_type_list",
     [](Given& g) { return of_type(g, g.is_dbt() ? "column_type_list" : "type_list"); }},

    {"column_values_to_not_be_null", [](Given& g) -> Drafts { return {Draft("not_null", g.column())}; }},
    {"column_values_to_be_null", [](Given& g) -> Drafts { return {satisfies(sql_name(g.column()) + " IS NULL")}; }},
    {"column_values_to_be_in_set", [](Given& g) -> Drafts { return {values_in_set(g)}; }},
    {"column_values_to_not_be_in_set", values_not_in_set},
    {"column_values_to_be_between", values_between},
    {"column_value_lengths_to_be_between", [](Given& g) { return count_between(Draft("length", g.column()), g); }},
    {"column_value_lengths_to_equal", [](Given& g) { return count_equal(Draft("length", g.column()), g); }},
    {"column_values_to_match_regex", [](Given& g) { return matching(g, "regex", finds_pattern); }},
    {"column_values_to_match_regex_list", [](Given& g) { return matching(g, "regex_list", finds_pattern); }},
    {"column_values_to_not_match_regex", [](Given& g) { return not_matching(g, "regex", finds_pattern); }},
    {"column_values_to_not_match_regex_list", [](Given& g) { return not_matching(g, "regex_list", finds_pattern); }},
    {"column_values_to_match_like_pattern", [](Given& g) { return matching(g, "like_pattern", is_like); }},
    {"column_values_to_match_like_pattern_list", [](Given& g) { return matching(g, "like_pattern_list", is_like); }},
    {"column_values_to_not_match_like_pattern", [](Given& g) { return not_matching(g, "like_pattern", is_like); }},
    {"column_values_to_not_match_like_pattern_list",
     [](Given& g) { return not_matching(g, "like_pattern_list", is_like); }},

    {"column_pair_values_to_be_equal", [](Given& g) { return pair_compared(g, "="); }},
    {"column_pair_values_a_to_be_greater_than_b",
     [](Given& g) { return pair_compared(g, g.flag("or_equal", false) ? ">=" : ">"); }},
    {"column_pair_values_to_be_in_set", pair_in_set},
    {"multicolumn_sum_to_equal", row_sum},
    {"select_column_values_to_be_unique_within_record", unique_within_row},

    {"column_values_to_be_unique", [](Given& g) { return no_clashes(g, {g.column()}, "skip_any"); }},
    {"compound_columns_to_be_unique", compound_key},
    {"column_min_to_be_between", [](Given& g) { return aggregate(g, "min"); }},
    {"column_max_to_be_between", [](Given& g) { return aggregate(g, "max"); }},
    {"column_sum_to_be_between", [](Given& g) { return aggregate(g, "sum"); }},
    {"column_mean_to_be_between", [](Given& g) { return aggregate(g, "mean"); }},
    {"column_stdev_to_be_between", [](Given& g) { return aggregate(g, "stddev"); }},
    {"column_unique_value_count_to_be_between", [](Given& g) { return count_between(distinct_count(g), g); }},
    {"column_distinct_count_to_equal", [](Given& g) { return count_equal(distinct_count(g), g); }},
    {"column_distinct_count_to_be_greater_than", [](Given& g) { return distinct_count_inside(g, End::Lower); }},
    {"column_distinct_count_to_be_less_than", [](Given& g) { return distinct_count_inside(g, End::Upper); }},
    {"column_distinct_values_to_be_in_set", [](Given& g) -> Drafts { return {values_in_set(g)}; }},
    {"column_distinct_values_to_contain_set", [](Given& g) -> Drafts { return {contains_set(g)}; }},
    {"column_distinct_values_to_equal_set", [](Given& g) -> Drafts { return {values_in_set(g), contains_set(g)}; }},
    {"column_proportion_of_non_null_values_to_be_between", share_of_filled},
    {"column_proportion_of_unique_values_to_be_between", share_of_distinct},
    {"row_values_to_have_recent_data", recent_data},
};

}  // namespace

Drafts translate_expectation(std::string_view name, Given& given) {
  const auto* found = std::ranges::find_if(kExpectations, [wanted = lower(name)](const Translation& one) {
    return wanted == format("expect_{}", one.name);
  });
  if (found == std::end(kExpectations)) fail(kNoRule);
  return found->make(given);
}

std::string max_age_of(Given& given) {
  const std::string& unit = given.get("datepart").as_text();
  return age_of(given.get("interval").as_count(), unit);
}

Draft with_share(Draft draft, const Bound& least, const Bound& most) {
  draft.set("coverage", least.is_open() ? "0" : least.text);
  if (least.strict) draft.inexact("a share that equals the strict bound passes");
  const Value top = parse_number(most.text);
  const bool lets_all_pass = !most.strict && top.present() && compare_numbers(top, Value::integer(1)) >= 0;
  if (!most.is_open() && !lets_all_pass) draft.inexact("the upper bound on the share is not checked");
  return draft;
}

}  // namespace sluice::importing

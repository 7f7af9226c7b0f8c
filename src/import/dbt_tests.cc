#include "import/dbt_tests.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "import/expectations.h"

namespace sluice::importing {
namespace {

// The keys that have no bearing on a verdict.
constexpr std::string_view kHarmlessSettings =
    "description tags meta docs group store_failures store_failures_as database schema alias sql_header "
    "static_analysis snowflake_warehouse";
constexpr std::string_view kHarmlessInConstraint = "name warn_unenforced warn_unsupported";

Draft relationship(Given& given) {
  const std::string to = given.column("field");
  const std::string table = given.relation("to");
  return foreign_key({given.column()}, table, {to});
}

Drafts relationship_where(Given& given) {
  Draft draft = relationship(given).where(given.condition("from_condition"));
  const std::string of_other = given.condition("to_condition");
  if (!of_other.empty() && of_other != "1=1") draft.set("to_filter", of_other);
  return {draft};
}

Drafts expression_is_true(Given& given) {
  const std::string subject = given.find("column_name") != nullptr ? sql_name(given.column()) + " " : "";
  return {satisfies(sql_fragment(subject + given.get("expression").as_text())).where(given.condition("condition"))};
}

Drafts accepted_values(Given& given) {
  const Values values = given.values("values", "quote");
  return {in_set(given.column(), values)};
}

Drafts not_accepted_values(Given& given) {
  const Values values = given.values("values", "quote");
  return {not_in_set(given.column(), values)};
}

Drafts accepted_range(Given& given) {
  const bool strict = !given.flag("inclusive", true);
  const Bound high = given.bound("max_value", strict);
  const Bound low = given.bound("min_value", strict);
  return {in_range(given.column(), low, high)};
}

Drafts not_empty_string(Given& given) {
  const std::string name = sql_name(given.column());
  return {satisfies(format("length({}) > 0", given.flag("trim_whitespace", true) ? "trim(" + name + ")" : name))};
}

Drafts not_null_proportion(Given& given) {
  const Bound most = given.bound("at_most", false);
  const Bound least{given.get("at_least").as_text()};
  return {with_share(Draft("not_null", given.column()), least, most)};
}

Drafts recency(Given& given) {
  if (given.flag("ignore_time_component", false)) fail("`ignore_time_component` has no counterpart");
  const std::string age = max_age_of(given);
  return {fresh(given.column("field"), age)};
}

constexpr Translation kTests[] = {
    {"not_null", [](Given& g) -> Drafts { return {Draft("not_null", g.column())}; }},
    {"unique", [](Given& g) -> Drafts { return {unique({g.column()}, "skip_any")}; }},
    {"accepted_values", accepted_values},
    {"relationships", [](Given& g) -> Drafts { return {relationship(g)}; }},
    {"dbt_utils.relationships_where", relationship_where},
    {"dbt_utils.expression_is_true", expression_is_true},
    {"dbt_utils.accepted_range", accepted_range},
    {"dbt_utils.not_empty_string", not_empty_string},
    {"dbt_utils.not_null_proportion", not_null_proportion},
    {"dbt_utils.recency", recency},
    {"dbt_utils.not_accepted_values", not_accepted_values},
    {"dbt_utils.unique_combination_of_columns",
     [](Given& g) -> Drafts { return {unique(g.columns("combination_of_columns"), "equal")}; }},
    {"dbt_utils.at_least_one",
     [](Given& g) -> Drafts { return {Draft("distinct_count", g.column()).set("min", "1")}; }},
    {"dbt_utils.not_constant",
     [](Given& g) -> Drafts { return {Draft("distinct_count", g.column()).set("min", "2")}; }},
    {"dbt_utils.equal_rowcount",
     [](Given& g) -> Drafts { return {Draft("reconcile").set("of", "count").against(g.relation("compare_model"))}; }},
};

Drafts translate(const std::string& name, Given& given) {
  if (constexpr std::string_view kPackage = "dbt_expectations."; name.starts_with(kPackage)) {
    Drafts drafts = translate_expectation(name.substr(kPackage.size()), given);
    for (Draft& draft : drafts) draft.where(given.condition("row_condition"));
    return drafts;
  }
  const auto* found = std::ranges::find(kTests, name.starts_with("dbt.") ? name.substr(4) : name, &Translation::name);
  if (found == std::end(kTests)) fail(kNoRule);
  return found->make(given);
}

/// Whether the test's query gives a row for each bad value, rather than each bad row.
bool counts_values(const std::string& test, const Draft& draft) {
  return draft.spec.rule == "unique" || test.ends_with("accepted_values") ||
         test.find("_distinct_") != std::string::npos;
}

/// The most failures that do not set off `error_if` or `warn_if`.
uint64_t tolerance(Given& given, std::string_view key) {
  static const RE2 threshold(R"(\s*(>=|>|!=|<>)\s*(\d{1,18})\s*)");
  const std::string text = given.text(key, "!= 0");
  std::string sign;
  std::string digits;
  if (RE2::FullMatch(text, threshold, &sign, &digits)) {
    const uint64_t count = std::stoull(digits);
    const bool is_unequal = sign == "!=" || sign == "<>";
    if (sign == ">") return count;
    if (sign == ">=" && count > 0) return count - 1;
    if (is_unequal && count == 0) return 0;
  }
  fail("`{}: {}` is not an upper limit on failures", key, text);
}

Draft tolerating(Draft draft, uint64_t failures, const std::string& test) {
  if (failures == 0) return draft;
  if (counts_values(test, draft))
    draft.inexact("dbt's threshold counts distinct values; `max_failed_rows` counts rows, so it may fail sooner");
  return draft.set("max_failed_rows", std::to_string(failures));
}

/// One check for each level at which dbt would speak up.
Drafts with_severity(const Drafts& plain, Given& given, const std::string& test) {
  const Node* severity = given.find("severity");
  const bool fails = severity == nullptr || chosen(*severity, {"error", "warn"}) == "error";
  const uint64_t error_above = fails ? tolerance(given, "error_if") : UINT64_MAX;
  const uint64_t warn_above = tolerance(given, "warn_if");
  if (!fails) given.pass_over("error_if");
  const Node* limit = given.find("limit");
  const bool never_reached = limit != nullptr && limit->as_count() <= (fails ? error_above : warn_above);
  if (never_reached) fail("its `limit` keeps dbt from ever counting enough failures");
  Drafts drafts;
  for (const Draft& draft : plain) {
    if (fails) drafts.push_back(tolerating(draft, error_above, test));
    if (warn_above < error_above) drafts.push_back(tolerating(draft, warn_above, test).set("on_fail", "warn"));
  }
  return drafts;
}

void imply_column(Given& given, const Node* column, std::string key, Ledger& ledger) {
  if (column == nullptr) return;
  const Node* quoted = ledger.entry(*column, "quote");
  const std::string& name = ledger.name_of(*column);
  given.imply(std::move(key), quoted != nullptr && quoted->as_boolean() ? sql_name(name) : name);
}

/// The map that holds the test's arguments and configuration, or null.
const Node* body_of(const Node& test, Ledger& ledger) {
  if (!test.is_map()) return nullptr;
  if (ledger.find(test, "test_name") != nullptr) return &test;
  SLUICE_ASSERT(test.children.size() == 1);
  return ledger.entry(test, test.children[0].key);
}

/// What a test's macro is given, and what dbt itself takes. A key in `config` is never an argument.
struct TestKeys {
  Given arguments;
  Given settings;
};

TestKeys keys_of(const Node& test, Ledger& ledger) {
  TestKeys keys{{Given::Tool::Dbt, ledger}, {Given::Tool::Dbt, ledger}};
  const Node* body = body_of(test, ledger);
  if (body == nullptr) return keys;
  const Node* arguments = ledger.entry(*body, "arguments");
  for (const Node* map : {body, arguments}) {
    keys.arguments.look_in(map);
    keys.settings.look_in(map);
  }
  const Node* outer_config = ledger.entry(*body, "config");
  const Node* inner_config = arguments != nullptr ? ledger.entry(*arguments, "config") : nullptr;
  if (outer_config != nullptr && inner_config != nullptr) {
    ledger.pass_over(*outer_config, kHarmlessSettings);
    if (!ledger.unread(*outer_config).empty()) fail("it has a `config` both in `arguments` and beside it; keep one");
  }
  keys.settings.look_in(outer_config);
  keys.settings.look_in(inner_config);
  return keys;
}

}  // namespace

std::string dbt_test_name(const Node& test) {
  if (test.is_scalar()) return test.text;
  if (test.find("test_name") != nullptr) return label_at(test, "test_name");
  return test.is_map() && test.children.size() == 1 ? test.children[0].key : "";
}

Drafts translate_dbt_test(const Node& test, const Node* column, Ledger& ledger) {
  const std::string name = dbt_test_name(test);
  if (name.empty()) fail("a test is a name, or a map with one name or with `test_name`");
  auto [arguments, settings] = keys_of(test, ledger);
  if (!settings.flag("enabled", true)) return {};
  imply_column(arguments, column, "column_name", ledger);
  Drafts drafts = translate(name, arguments);
  for (Draft& draft : drafts) {
    draft.where(settings.condition("where"));
    draft.name = settings.text("name", "");
  }
  settings.pass_over(kHarmlessSettings);
  return with_severity(drafts, settings, name);
}

Drafts translate_dbt_constraint(const Node& constraint, const Node* column, Ledger& ledger) {
  Given given(Given::Tool::Dbt, ledger);
  imply_column(given, column, "columns", ledger);
  given.look_in(&constraint);
  given.pass_over(kHarmlessInConstraint);
  const std::string type = given.get("type").as_text();
  if (type == "check") {
    // Its expression names the columns.
    given.pass_over("columns");
    return {satisfies(sql_fragment(given.get("expression").as_text()))};
  }
  if (type == "custom") fail(kNoRule);
  const Texts fields = given.columns("columns");
  if (type == "not_null") return {Draft("not_null").on(fields)};
  if (type == "unique") return {unique(fields, "skip_any")};
  if (type == "primary_key") return {Draft("not_null").on(fields), unique(fields, "skip_any")};
  if (type != "foreign_key") fail("dbt has no constraint of type {}", quote(type));
  const Texts to = given.columns("to_columns");
  return {foreign_key(fields, given.relation("to"), to)};
}

}  // namespace sluice::importing

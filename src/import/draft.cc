#include "import/draft.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "suite/variables.h"
#include "value/number.h"

namespace sluice::importing {
namespace {

std::string in_sql(const Bound& bound) {
  if (bound.is_sql) return "(" + bound.text + ")";
  return parse_number(bound.text).present() ? bound.text : sql_text(bound.text);
}

}  // namespace

Draft& Draft::set(std::string_view key, const std::string& value) {
  spec.add(key, without_variables(value));
  return *this;
}

Draft& Draft::set(std::string_view key, const Texts& values) {
  Texts items(values.size());
  std::ranges::transform(values, items.begin(), without_variables);
  spec.add(key, items);
  return *this;
}

Draft& Draft::on(const Texts& fields) {
  if (fields.size() == 1) return set("field", fields[0]);
  return set("fields", fields);
}

Draft& Draft::where(std::string condition) {
  if (!condition.empty()) filters.push_back(std::move(condition));
  return *this;
}

Draft& Draft::against(const std::string& table) {
  if (table.empty()) fail("the other table has no name");
  other_table = table;
  return set("table", table);
}

Draft& Draft::inexact(const std::string& how) {
  caveat += (caveat.empty() ? "" : "; ") + how;
  return *this;
}

CheckSpec Draft::finished() const {
  Draft whole = *this;
  if (!filters.empty()) whole.set("filter", sql_join(filters, "AND"));
  if (!name.empty()) whole.set("name", name);
  return std::move(whole.spec);
}

int64_t whole_bound(const Bound& bound, End end) {
  const Value number = parse_number(bound.text);
  const Value nearest = number.present() ? normalise(round_number(number, 0)) : number;
  if (nearest.kind != Kind::Integer || nearest.exact >= INT64_MAX || nearest.exact <= -INT64_MAX)
    fail("{} is not a count", quote(bound.text));
  const auto whole = static_cast<int64_t>(nearest.exact);
  const int order = compare_numbers(nearest, number);
  const bool is_beyond = end == End::Lower ? order < 0 : order > 0;
  const bool is_let_in = order == 0 ? !bound.strict : !is_beyond;
  if (is_let_in) return whole;
  return end == End::Lower ? whole + 1 : whole - 1;
}

std::string compared(const std::string& field, const Bound& bound, End end) {
  return format("{} {}{} {}", sql_name(field), end == End::Lower ? ">" : "<", bound.strict ? "" : "=", in_sql(bound));
}

Draft satisfies(const std::string& condition) { return Draft("satisfies").set("expression", condition); }

Draft unique(const Texts& fields, const std::string& nulls) { return Draft("unique").on(fields).set("nulls", nulls); }

Draft has_columns(const Texts& fields, bool allow_extra) {
  return Draft("schema").set("fields", fields).set("allow_extra", allow_extra ? "true" : "false");
}

Draft in_set(const std::string& field, const Values& values) {
  if (values.is_sql || values.items.empty()) return satisfies(values.hold(sql_name(field)));
  return Draft("accepted_values", field).set("values", values.items);
}

Draft not_in_set(const std::string& field, const Values& values) {
  if (values.is_sql || values.items.empty()) return satisfies("NOT " + values.hold(sql_name(field)));
  return Draft("rejected_values", field).set("values", values.items);
}

Draft in_range(const std::string& field, const Bound& low, const Bound& high) {
  Draft between("between", field);
  Texts tests;
  if (!low.is_open()) {
    between.set(low.strict ? "exclusive_min" : "min", low.text);
    tests.push_back(compared(field, low, End::Lower));
  }
  if (!high.is_open()) {
    between.set(high.strict ? "exclusive_max" : "max", high.text);
    tests.push_back(compared(field, high, End::Upper));
  }
  return low.is_sql || high.is_sql ? satisfies(join(tests, " AND ")) : between;
}

Draft inside(const std::string& field, const Bound& bound, End end) {
  return end == End::Lower ? in_range(field, bound, {}) : in_range(field, {}, bound);
}

Draft foreign_key(const Texts& fields, const std::string& table, const Texts& to) {
  Draft draft = Draft("exists_in").on(fields).against(table);
  if (to.size() == 1) return draft.set("to", to[0]);
  return draft.set("to", to);
}

Draft with_count_range(Draft draft, const Bound& low, const Bound& high) {
  const int64_t least = low.is_open() ? 0 : std::max<int64_t>(whole_bound(low, End::Lower), 0);
  if (!low.is_open() || high.is_open()) draft.set("min", std::to_string(least));
  if (!high.is_open()) draft.set("max", std::to_string(whole_bound(high, End::Upper)));
  return draft;
}

Draft fresh(const std::string& field, const std::string& max_age) {
  return Draft("freshness", field).set("max_age", max_age);
}

std::string age_of(uint64_t count, const std::string& unit) { return counted(count, lower(unit)); }

std::string finds(const std::string& field, const std::string& pattern) {
  if (pattern.find("{,") != std::string::npos) fail("RE2 does not read `{{,n}}` as a repeat; write `{{0,n}}`");
  return format("{} RLIKE {}", sql_name(field), sql_text(pattern));
}

}  // namespace sluice::importing

#include "import/draft.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "suite/variables.h"
#include "value/number.h"

namespace sluice::importing {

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

Draft& Draft::on(const Texts& fields) { return fields.size() == 1 ? set("field", fields[0]) : set("fields", fields); }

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

int64_t whole_bound(const Bound& bound, int inward) {
  const Value number = parse_number(bound.text);
  const Value nearest = number.present() ? normalise(round_number(number, 0)) : number;
  if (nearest.kind != Kind::Integer || nearest.exact >= INT64_MAX || nearest.exact <= -INT64_MAX)
    fail("{} is not a count", quote(bound.text));
  const int side = compare_numbers(nearest, number) * inward;
  return static_cast<int64_t>(nearest.exact) + (side < 0 || (side == 0 && bound.strict) ? inward : 0);
}

std::string compared(const std::string& field, std::string_view sign, const Bound& bound) {
  const std::string value = bound.is_sql                         ? "(" + bound.text + ")"
                            : parse_number(bound.text).present() ? bound.text
                                                                 : sql_text(bound.text);
  return format("{} {}{} {}", sql_name(field), sign, bound.strict ? "" : "=", value);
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
  if (!low.text.empty()) {
    between.set(low.strict ? "exclusive_min" : "min", low.text);
    tests.push_back(compared(field, ">", low));
  }
  if (!high.text.empty()) {
    between.set(high.strict ? "exclusive_max" : "max", high.text);
    tests.push_back(compared(field, "<", high));
  }
  return low.is_sql || high.is_sql ? satisfies(join(tests, " AND ")) : between;
}

Draft foreign_key(const Texts& fields, const std::string& table, const Texts& to) {
  Draft draft = Draft("exists_in").on(fields).against(table);
  return to.size() == 1 ? draft.set("to", to[0]) : draft.set("to", to);
}

Draft with_count_range(Draft draft, const Bound& low, const Bound& high) {
  const int64_t least = low.text.empty() ? 0 : std::max<int64_t>(whole_bound(low, 1), 0);
  if (!low.text.empty() || high.text.empty()) draft.set("min", std::to_string(least));
  if (!high.text.empty()) draft.set("max", std::to_string(whole_bound(high, -1)));
  return draft;
}

Draft fresh(const std::string& field, uint64_t count, const std::string& unit) {
  return Draft("freshness", field).set("max_age", counted(count, lower(unit)));
}

std::string finds(const std::string& field, const std::string& pattern) {
  if (pattern.find("{,") != std::string::npos) fail("RE2 does not read `{{,n}}` as a repeat; write `{{0,n}}`");
  return format("{} RLIKE {}", sql_name(field), sql_text(pattern));
}

}  // namespace sluice::importing

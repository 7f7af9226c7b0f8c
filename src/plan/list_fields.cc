#include "plan/list_fields.h"

#include <algorithm>

#include "exec/sql/sql_source.h"
#include "expr/elements.h"

namespace sluice {
namespace {

constexpr std::string_view kRulesOfOneValue[] = {"not_null", "not_empty", "accepted_values", "rejected_values",
                                                 "between",  "length",    "matches",         "format",
                                                 "type",     "not_future"};

/// The native executor learns each element's kind as it comes. SQL goes by their declared type, if there is one.
Type type_of_elements(const Table& table, size_t column, const std::string& field) {
  if (table.sql() == nullptr) return {Kind::Any};
  const Relation::Elements* elements = table.sql()->relation().access[column].elements_at(field);
  return elements != nullptr ? elements->type : Type{Kind::Any};
}

bool takes_elements(const Check& check) {
  const std::vector<Measure>& measures = check.claim.measures;
  const bool looks_up_one_field = measures.size() == 1 && measures[0].is<Lookup>() && check.claim.fields.size() == 1;
  return looks_up_one_field || std::ranges::count(kRulesOfOneValue, check.rule->name) > 0;
}

}  // namespace

std::vector<std::string> fields_that_cannot_be_elements(const Check& check) {
  std::vector<std::string> names = check.claim.group_by;
  if (check.filter) std::ranges::copy(column_names(check.filter), std::back_inserter(names));
  if (!takes_elements(check) && !check.claim.is_about_columns)
    std::ranges::copy(check.claim.fields, std::back_inserter(names));
  return names;
}

ListFields::ListFields(const Check& check, const Table& table, const ColumnIndex& columns) {
  if (!takes_elements(check)) return;
  for (const std::string& field : check.claim.fields) {
    const std::optional<ListField> parsed = parse_list_field(field);
    if (parsed && columns.matching(field).empty())
      types_[field] = type_of_elements(table, columns.find(parsed->list), field);
  }
}

std::string ListFields::column_of(const std::string& field) const {
  return types_.contains(field) ? outermost_list_of(field) : field;
}

void ListFields::apply_to(Measure& measure) const {
  if (types_.empty()) return;
  const auto& [field, type] = *types_.begin();
  if (auto* lookup = std::get_if<Lookup>(&measure.kind)) {
    lookup->keys = {for_each_element(column(field), field, {Kind::Any})};
    return;
  }
  auto& predicate = std::get<Predicate>(measure.kind);
  predicate.tally = of_any_element(predicate.tally);
  // Only `not_null` has several fields, and it asks whether any of them is missing.
  const bool has_one_field = column_names(predicate.holds).size() == 1;
  predicate.holds = has_one_field ? for_each_element(predicate.holds, field, type) : of_any_element(predicate.holds);
}

ExprPtr ListFields::of_any_element(const ExprPtr& predicate) const {
  if (!predicate || types_.empty()) return predicate;
  const bool tests_column = !predicate->args.empty() && predicate->args[0]->op == Op::Column;
  if (const auto found = tests_column ? types_.find(predicate->args[0]->text) : types_.end(); found != types_.end()) {
    const ExprPtr of_none = for_each_element(negation(predicate), found->first, found->second);
    return call(Op::Coalesce, {negation(of_none), literal(Value::boolean(false))});
  }
  auto copy = std::make_shared<Expr>(*predicate);
  for (ExprPtr& arg : copy->args) arg = of_any_element(arg);
  return copy;
}

}  // namespace sluice

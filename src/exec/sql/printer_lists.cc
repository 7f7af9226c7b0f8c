// The elements of lists.
#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/printer.h"
#include "exec/sql/queries.h"

namespace sluice {
namespace {

std::vector<ListField::Step> steps_of(const std::string& field) {
  return parse_list_field(field).value_or(ListField()).steps;
}

bool are_alike(const ListField::Step& a, const ListField::Step& b) { return a && b ? fold(*a) == fold(*b) : a == b; }

std::string element_name(const Relation& relation) { return own_prefix(relation) + "element"; }

/// One list of all the values that the steps lead to.
std::string gathered(std::string list, const std::vector<ListField::Step>& steps, const Relation& relation) {
  const Dialect& dialect = *relation.dialect;
  const std::string name = element_name(relation);
  for (size_t i = 1; i < steps.size(); ++i) {
    const ListField::Step& member = steps[i];
    list = member ? fill_in(dialect.each_element, {list, name, format("{}[{}]", name, dialect.quote_text(*member))})
                  : fill_in(dialect.flatten, {list, name});
  }
  return list;
}

}  // namespace

const Relation::Elements* Relation::Access::elements_at(const std::string& field) const {
  const std::vector<ListField::Step> steps = steps_of(field);
  const auto exact = std::ranges::find(elements, steps, &Elements::steps);
  if (exact != elements.end()) return &*exact;
  const auto is_near = [&](const Elements& place) { return std::ranges::equal(place.steps, steps, are_alike); };
  return std::ranges::count_if(elements, is_near) == 1 ? &*std::ranges::find_if(elements, is_near) : nullptr;
}

Sql SqlPrinter::print_element(const Expr& expr) const {
  const std::string name = element_name(relation_);
  if (expr.type.kind == Kind::Float) return {fill_in(dialect_.nan_as_null, {name})};
  return {name, "", expr.type.kind == Kind::Timestamp && !expr.type.local};
}

Sql SqlPrinter::print_each_element(const Expr& expr) {
  if (dialect_.any_element.empty()) throw Untranslatable{"the elements of a list"};
  if (!is_predicate(expr.args[1]->op)) throw Untranslatable{"looking up the elements of a list"};
  const ExprPtr& list = expr.args[0];
  const Relation::Elements* known = relation_.access[list->column].elements_at(expr.text);
  const bool is_unchecked = relation_.access[list->column].elements.empty() && relation_.is_for_people;
  const bool may_be_list = list->type.kind == Kind::Nested || list->type.kind == Kind::Any;
  if (!may_be_list || (known == nullptr && !is_unchecked))
    throw Untranslatable{format("{}, which the type of {} does not have,", expr.text, outermost_list_of(expr.text))};
  const std::string elements =
      gathered(print(list).value, known != nullptr ? known->steps : steps_of(expr.text), relation_);
  const auto any = [&](const std::string& condition) {
    return fill_in(dialect_.any_element, {elements, element_name(relation_), condition});
  };
  const Sql& test = print(expr.args[1]);
  const std::string any_fails = any(negated(expr.args[1]));
  if (test.unreadable.empty())
    return {format("CASE WHEN {} THEN FALSE WHEN {} THEN TRUE END", any_fails, any(test.value))};
  const std::string any_unread = any(test.unreadable);
  return {
      format("CASE WHEN {} THEN FALSE WHEN {} THEN NULL WHEN {} THEN TRUE END", any_fails, any_unread, any(test.value)),
      format("CASE WHEN {} THEN FALSE ELSE {} END", any_fails, any_unread)};
}

}  // namespace sluice

#include "suite/rules/rule.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  const Range range = arguments.range();
  const ExprPtr length = call(Op::Length, {column(arguments.field())});
  const bool exact = range.bounds.size() == 2 && range.bounds[0].text == range.bounds[1].text;
  return each_row({arguments.field()},
                  exact ? call(Op::Equal, {length, literal(range.bounds[0].value)}) : range.holds(length),
                  format("the length of {} is not {}", arguments.field(), range.describe()));
}

}  // namespace

Rule length_rule() {
  using enum Parameter::Type;
  return {
      "length",
      Rule::Scope::Row,
      "The text's length is in range.",
      "Length counts Unicode code points, not bytes.",
      {kField, threshold("min", Count, "The fewest code points."), threshold("max", Count, "The most code points.")},
      {"length: {field: country, min: 2, max: 2}", "id,country\n1,DE\n2,DEU\n",
       "the length of country is not 2 in 1 of 2 asserted records"},
      build};
}

}  // namespace sluice

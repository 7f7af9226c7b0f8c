#include "suite/rules/rule.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  const Range range = arguments.range();
  Claim claim = each_row({arguments.field()}, range.holds(column(arguments.field())),
                         format("{} is not {}", arguments.field(), range.describe()));
  for (const Range::Bound& bound : range.bounds) claim.quoted.push_back({bound.text});
  return claim;
}

}  // namespace

Rule between_rule() {
  using enum Parameter::Type;
  return {
      "between",
      Rule::Scope::Row,
      "A number, date or time is in range.",
      "Give any of the four bounds. Numbers compare exactly, to 38 digits. A date that meets a timestamp stands for "
      "its midnight.",
      {kField, threshold("min", Value, "The least value that passes."),
       threshold("max", Value, "The greatest value that passes."),
       threshold("exclusive_min", Value, "Values must be above this."),
       threshold("exclusive_max", Value, "Values must be below this.")},
      {"between: {field: quantity, min: 1, max: 99}", "id,quantity\n1,3\n2,0\n",
       "quantity is not between 1 and 99 in 1 of 2 asserted records"},
      build};
}

}  // namespace sluice

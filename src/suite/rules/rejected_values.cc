#include "suite/rules/rule.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  const std::vector<std::string> values = arguments.values();
  Claim claim = each_row({arguments.field()}, negation(is_in(column(arguments.field()), values)),
                         format("{} is one of [{}]", arguments.field(), list_of(values, 10)));
  claim.quoted = {{list_of(values, 10)}};
  return claim;
}

}  // namespace

Rule rejected_values_rule() {
  return {"rejected_values",
          Rule::Scope::Row,
          "The value is none of a list.",
          "It catches placeholders. Entries compare as in `accepted_values`.",
          {kField, {"values", Parameter::Type::Values, Parameter::Required, "The values that must not occur."}},
          {"rejected_values: {field: zip, values: [00000, unknown]}", "id,zip\n1,10115\n2,00000\n",
           "zip is one of [00000, unknown] in 1 of 2 asserted records"},
          build};
}

}  // namespace sluice

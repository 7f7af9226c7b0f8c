#include "suite/rules/rule.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  const std::vector<std::string> fields = arguments.fields();
  std::vector<ExprPtr> missing = columns_of(fields);
  for (ExprPtr& field : missing) field = is_missing(field);
  return each_row(fields, negation(all_of(missing)), format("none of {} has a value", list_of(fields, 25)));
}

}  // namespace

Rule any_not_null_rule() {
  return {"any_not_null",
          Rule::Scope::Row,
          "At least one of the fields has a value.",
          "A row fails only when all of them are missing.",
          {kFields},
          {"any_not_null: [email, phone]", "id,email,phone\n1,,555\n2,,\n",
           "none of email, phone has a value in 1 of 2 asserted records"},
          build};
}

}  // namespace sluice

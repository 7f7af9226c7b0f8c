#include "suite/rules/rule.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  const ExprPtr predicate = arguments.expression("expression");
  const std::string typed(trim_unicode(arguments.get("expression").text));
  Claim claim = each_row(column_names(predicate), predicate, typed + " is false");
  claim.quoted = {{.text = typed, .is_expression = true}};
  return claim;
}

}  // namespace

Rule satisfies_rule() {
  return {"satisfies",
          Rule::Scope::Row,
          "A SQL predicate is not false.",
          "A row where it is null is not asserted, as in a SQL `CHECK`.",
          {{"expression", Parameter::Type::Text, Parameter::Required, "The predicate."}},
          {"satisfies: refund <= total", "id,total,refund\n1,20,5\n2,9,10\n",
           "refund <= total is false in 1 of 2 asserted records"},
          build};
}

}  // namespace sluice

#include "suite/rules/rule.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  const ExprPtr field = column(arguments.field());
  return each_row({arguments.field()}, negation(any_of({is_missing(field), call(Op::IsBlank, {field})})),
                  arguments.field() + " is empty");
}

}  // namespace

Rule not_empty_rule() {
  return {"not_empty",
          Rule::Scope::Row,
          "The field has a value that is more than white space.",
          "Stricter than `not_null`: the empty string fails too, as does text made only of Unicode white space, and an "
          "empty list or object.",
          {kField},
          {"not_empty: name", "id,name\n1,Ada\n2,\"\"\n", "name is empty in 1 of 2 asserted records"},
          build};
}

}  // namespace sluice

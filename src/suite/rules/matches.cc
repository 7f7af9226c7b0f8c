#include "suite/rules/rule.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  const std::string& pattern = arguments.get("pattern").as_text();
  Claim claim = each_row({arguments.field()}, match(Op::Matches, column(arguments.field()), pattern),
                         format("{} does not match {}", arguments.field(), pattern));
  claim.quoted = {{pattern}};
  return claim;
}

}  // namespace

Rule matches_rule() {
  return {"matches",
          Rule::Scope::Row,
          "The whole text matches a pattern.",
          "To find a pattern anywhere in the text, put `.*` around it, or use `RLIKE` in `satisfies`.",
          {kField, {"pattern", Parameter::Type::Text, Parameter::Required, "A regular expression in RE2's syntax."}},
          {"matches: {field: id, pattern: 'ORD-\\d+'}", "id,total\nORD-1,5\nORD-2x,7\n",
           "id does not match ORD-\\d+ in 1 of 2 asserted records"},
          build};
}

}  // namespace sluice

#include "suite/rules/rule.h"

namespace sluice {
namespace {

Claim build(const Arguments& arguments) {
  const Kind kind = kind_named(arguments.get("is"));
  const ExprPtr read = convert(Op::Read, column(arguments.field()), kind);
  return each_row({arguments.field()}, call(Op::IsReadable, {read}),
                  format("{} is not {}", arguments.field(), with_article(kind)));
}

}  // namespace

Rule type_rule() {
  return {
      "type",
      Rule::Scope::Row,
      "The value can be read as a type, with nothing lost.",
      "`3.0` is an integer and `3.5` is not. A boolean is `true`, `t`, `yes`, `y` or `1`, or their opposites, in any "
      "case. A timestamp is a date only at midnight.",
      {kField, {"is", Parameter::Type::Choice, Parameter::Required, "The type.", type_names()}},
      {"type: {field: quantity, is: integer}", "id,quantity\n1,3\n2,many\n",
       "quantity is not an integer in 1 of 2 asserted records"},
      build};
}

}  // namespace sluice

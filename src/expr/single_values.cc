#include "expr/single_values.h"

#include "base/fail.h"
#include "base/text.h"

namespace sluice {

bool needs_single_values(const Expr& expr) {
  const bool takes_any_value = expr.op == Op::Case || expr.op == Op::Coalesce || expr.op == Op::EachElement;
  return !asks_presence(expr.op) && !takes_any_value && expr.mark != Mark::ReadWhole;
}

void fail_not_single(const ExprPtr& value) {
  fail(
      "{} holds a list or an object, but the check needs single values; name a field inside it, or read its JSON as "
      "text with `types` or CAST",
      value->op == Op::Element ? value->text : join_words(column_names(value), "or"));
}

}  // namespace sluice

#include "expr/single_values.h"

#include "base/fail.h"
#include "base/text.h"
#include "table/misread_list.h"

namespace sluice {

bool needs_single_values(const Expr& expr) {
  const bool takes_any_value = expr.op == Op::Case || expr.op == Op::Coalesce || expr.op == Op::EachElement;
  return !asks_presence(expr.op) && !takes_any_value && expr.mark != Mark::ReadWhole;
}

void fail_not_single(const ExprPtr& value) {
  const std::vector<std::string> names = value->op == Op::Element ? std::vector{value->text} : column_names(value);
  // Of `a.x`, either `a` or `x` may be the list.
  std::vector<std::string> of_elements;
  for (const std::string& name : names) {
    if (const size_t dot = name.rfind('.'); dot != std::string::npos)
      of_elements.push_back(quoted_as_elements(name, dot));
    of_elements.push_back(quoted_as_elements(name, name.size()));
  }
  fail(
      "{} holds a list or an object, but the check needs single values; name a field inside it, or read its JSON as "
      "text with `types` or CAST. For each element of a list, a rule about one value takes {}",
      join_words(names, "or"), join_words(of_elements, "or"));
}

}  // namespace sluice

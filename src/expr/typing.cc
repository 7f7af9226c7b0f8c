#include "expr/typing.h"

#include "base/fail.h"
#include "base/text.h"
#include "value/convert.h"

namespace sluice {

Kind arithmetic_kind(Kind a, Kind b) {
  if (a == Kind::Float || b == Kind::Float) return Kind::Float;
  return a == Kind::Integer && b == Kind::Integer ? Kind::Integer : Kind::Decimal;
}

Kind sum_kind(Op op, const ExprPtr& left, const ExprPtr& right) {
  const Kind a = kind_of(left);
  const Kind b = kind_of(right);
  if (is_open(a) || is_open(b)) return Kind::Any;
  if (is_number(a) && is_number(b)) return arithmetic_kind(a, b);
  if (op == Op::Subtract && a == Kind::Date && b == Kind::Date) return Kind::Integer;
  if (op == Op::Subtract && is_moment(a) && is_moment(b)) return Kind::Duration;
  if (op == Op::Add && is_moment(b) && !is_moment(a)) return sum_kind(op, right, left);
  if (a == Kind::Date && b == Kind::Integer) return Kind::Date;
  if (is_moment(a) && b == Kind::Duration) return Kind::Timestamp;
  if (a == Kind::Duration && b == Kind::Duration) return Kind::Duration;
  fail("cannot {} {} and {}", op == Op::Add ? "add" : "take the difference of", describe_value(left),
       describe_value(right));
}

Kind common_kind(Kind a, Kind b) {
  if (a == Kind::Missing || a == b) return b;
  if (is_number(a) && is_number(b)) return arithmetic_kind(a, b);
  return family_of(a) == family_of(b) ? family_of(a) : Kind::Any;
}

std::string describe_value(const ExprPtr& expr) {
  if (is_literal(expr)) return is_text(kind_of(expr)) ? quote(expr->text) : to_text(expr->literal());
  if (expr->op == Op::Element) return format("{} ({})", expr->text, to_string(kind_of(expr)));
  const std::vector<std::string> names = column_names(expr);
  return format("{}{} ({})", expr->op == Op::Column ? "" : "a value made from ", join_words(names),
                to_string(kind_of(expr)));
}

}  // namespace sluice

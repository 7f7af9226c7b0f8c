// What the printer knows of a number's type in the database.
#include <algorithm>

#include "exec/sql/printer.h"
#include "value/number.h"

namespace sluice {
namespace {

std::optional<Digits> digits_of_literal(const Value& number) {
  // One with an exponent is a double there, and is beyond every decimal.
  if (number.scale < 0) return std::nullopt;
  if (number.scale > kMaxDigits) throw Untranslatable{"a number with more than 38 digits after the point"};
  int digits = 0;
  for (Int128 rest = number.exact; rest != 0; rest /= 10) ++digits;
  if (number.scale > 0) return Digits{std::max(digits - number.scale, 0), number.scale};
  constexpr int kDigitsOfInt = 10;
  return Digits{digits < kDigitsOfInt ? kDigitsOfInt : std::max(digits, kIntegerDigits.whole), 0};
}

}  // namespace

std::vector<ExprPtr> results_of(const Expr& choice) {
  std::vector<ExprPtr> results;
  for (size_t i = 0; i < choice.args.size(); ++i) {
    const bool is_condition = choice.op == Op::Case && i % 2 == 0 && i + 1 < choice.args.size();
    if (!is_condition && choice.args[i]->type.kind != Kind::Missing) results.push_back(choice.args[i]);
  }
  return results;
}

bool is_single(const Expr& expr) {
  if (expr.type.kind != Kind::Float) return false;
  if (expr.op == Op::Negate || expr.op == Op::Abs || expr.op == Op::NullIf) return is_single(*expr.args[0]);
  if (expr.op != Op::Case && expr.op != Op::Coalesce) return expr.type.single;
  return std::ranges::all_of(results_of(expr), [](const ExprPtr& result) {
    return is_single(*result) || (result->op == Op::Literal && is_exact(result->type.kind));
  });
}

std::optional<Digits> SqlPrinter::digits_of_choice(const Expr& choice) const {
  Digits common;
  for (const ExprPtr& result : results_of(choice)) {
    const std::optional<Digits> digits = digits_of(*result);
    if (!digits) return std::nullopt;
    common = common_digits(common, *digits);
  }
  return common;
}

std::optional<Digits> SqlPrinter::digits_of(const Expr& expr) const {
  if (!dialect_.rounds_decimals || !is_exact(expr.type.kind)) return std::nullopt;
  if (expr.op == Op::Literal) return digits_of_literal(expr.value);
  if (expr.op == Op::Column)
    return expr.type.kind == Kind::Integer ? kIntegerDigits : relation_.access[expr.column].digits;
  if (expr.op == Op::Case || expr.op == Op::Coalesce) {
    const std::optional<Digits> common = digits_of_choice(expr);
    return common ? std::optional(common->capped()) : std::nullopt;
  }
  // A length, a part of a date, or the days between two.
  if (!is_number(expr.args[0]->type.kind)) return kIntegerDigits;
  const std::optional<Digits> first = digits_of(*expr.args[0]);
  if (!first) return std::nullopt;
  if (expr.op == Op::Round) {
    const Int128 places = expr.args.size() > 1 ? Int128{expr.args[1]->value.exact} : 0;
    return Digits{first->whole + 1, static_cast<int>(std::min<Int128>(first->scale, places))}.capped();
  }
  if (expr.op == Op::Negate || expr.op == Op::Abs || expr.op == Op::NullIf || expr.op == Op::Read) return first;
  const std::optional<Digits> second = digits_of(*expr.args[1]);
  return second ? std::optional(result_digits(expr.op, *first, *second).capped()) : std::nullopt;
}

SqlNumber SqlPrinter::number(const ExprPtr& expr) {
  SqlNumber number{print(expr).value, expr->type.kind, is_single(*expr), digits_of(*expr)};
  if (expr->op == Op::Literal) number.constant = expr->value;
  // A float that is read as an integer stays a float in SQL.
  if (expr->op == Op::Read && is_exact(number.kind) && expr->args[0]->type.kind == Kind::Float)
    number.kind = Kind::Float;
  return number;
}

}  // namespace sluice

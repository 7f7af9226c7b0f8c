// What the printer knows of a number's type in the database.
#include <algorithm>

#include "base/assert.h"
#include "exec/sql/printer.h"
#include "value/number.h"

namespace sluice {
namespace {

/// The most that Dialect::duration_seconds gives.
constexpr Digits kDigitsOfSeconds{14, 6};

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

bool is_single(const Expr& expr) {
  if (expr.type.kind != Kind::Float) return false;
  if (expr.op == Op::Negate || expr.op == Op::Abs || expr.op == Op::NullIf) return is_single(*expr.args[0]);
  if (!is_choice(expr.op)) return expr.type.single;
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

std::optional<Digits> SqlPrinter::digits_of_operand(const Expr& expr) const {
  const Expr& first = *expr.args[0];
  // What is made from anything but a number, as the days between two dates are, is a plain integer.
  return is_number(first.type.kind) ? digits_of(first) : kIntegerDigits;
}

std::optional<Digits> SqlPrinter::digits_of_round(const Expr& round) const {
  const std::optional<Digits> before = digits_of_operand(round);
  if (!before) return std::nullopt;
  const Int128 places = round.args.size() > 1 ? Int128{round.args[1]->value.exact} : 0;
  return Digits{before->whole + 1, static_cast<int>(std::min<Int128>(before->scale, places))}.capped();
}

std::optional<Digits> SqlPrinter::digits_of_arithmetic(const Expr& expr) const {
  const std::optional<Digits> first = digits_of_operand(expr);
  if (!first || !is_number(expr.args[0]->type.kind)) return first;
  const std::optional<Digits> second = digits_of(*expr.args[1]);
  if (!second) return std::nullopt;
  return result_digits(expr.op, *first, *second).capped();
}

std::optional<Digits> SqlPrinter::digits_of(const Expr& expr) const {
  if (!dialect_.rounds_decimals || !is_exact(expr.type.kind)) return std::nullopt;
  switch (expr.op) {
    case Op::Literal:
      return digits_of_literal(expr.value);
    case Op::Column:
      return expr.type.kind == Kind::Integer ? kIntegerDigits : relation_.access[expr.column].digits;
    case Op::Case:
    case Op::Coalesce:
    case Op::Greatest:
    case Op::Least: {
      const std::optional<Digits> common = digits_of_choice(expr);
      return common ? std::optional(common->capped()) : std::nullopt;
    }
    case Op::Element: {
      const Relation::Elements* elements = relation_.access[expr.column].elements_at(expr.text);
      return expr.type.kind == Kind::Integer || elements == nullptr ? kIntegerDigits : elements->digits;
    }
    case Op::Extract:
      return expr.type.kind == Kind::Integer ? kIntegerDigits : kDigitsOfSeconds;
    case Op::Length:
    case Op::Year:
    case Op::Month:
    case Op::Day:
      return kIntegerDigits;
    case Op::Negate:
    case Op::Abs:
    case Op::NullIf:
    case Op::Read:
      return digits_of_operand(expr);
    case Op::Round:
      return digits_of_round(expr);
    case Op::Add:
    case Op::Subtract:
    case Op::Multiply:
    case Op::Modulo:
      return digits_of_arithmetic(expr);
    case Op::Now:
    case Op::CurrentDate:
    case Op::Not:
    case Op::And:
    case Op::Or:
    case Op::IsMissing:
    case Op::IsEmpty:
    case Op::IsBlank:
    case Op::IsReadable:
    case Op::Equal:
    case Op::NotEqual:
    case Op::Less:
    case Op::LessEqual:
    case Op::Greater:
    case Op::GreaterEqual:
    case Op::In:
    case Op::Like:
    case Op::ILike:
    case Op::Search:
    case Op::Matches:
    case Op::Divide:
    case Op::Concat:
    case Op::Lower:
    case Op::Upper:
    case Op::Trim:
    case Op::Replace:
    case Op::DateTrunc:
    case Op::IsDistinct:
    case Op::EachElement:
    case Op::Substring:
    case Op::Cast:
    case Op::DateOf:
    case Op::Localise:
      // None of these gives an exact number.
      break;
  }
  unreachable();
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

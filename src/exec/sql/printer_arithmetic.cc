// The arithmetic of numbers.
#include "base/assert.h"
#include "base/fail.h"
#include "exec/sql/printer.h"

namespace sluice {
namespace {

char operator_of(Op arithmetic) {
  if (arithmetic == Op::Add) return '+';
  if (arithmetic == Op::Subtract) return '-';
  if (arithmetic == Op::Multiply) return '*';
  if (arithmetic == Op::Divide) return '/';
  if (arithmetic == Op::Modulo) return '%';
  unreachable();
}

}  // namespace

std::string SqlPrinter::widened(const ExprPtr& number) {
  const Op op = number->op;
  const bool is_computed =
      op == Op::Add || op == Op::Subtract || op == Op::Multiply || op == Op::Negate || op == Op::Abs;
  const std::optional<Digits> digits = digits_of(*number);
  const bool is_wide =
      (is_computed && is_number(number->args[0]->type.kind)) || (digits && digits->whole > kIntegerDigits.whole);
  if (number->type.kind != Kind::Integer || op == Op::Literal || is_wide) return print(number).value;
  return fill_in(dialect_.as_wide, {print(number).value});
}

std::string SqlPrinter::print_sign_change(const Expr& expr) {
  // The least integer has no opposite in its own type.
  const std::string a = widened(expr.args[0]);
  // Spark's own minus and `abs` round to this many digits.
  constexpr int kDigitsKept = 34;
  const std::optional<Digits> digits = digits_of(expr);
  if (!digits || digits->whole + digits->scale <= kDigitsKept)
    return expr.op == Op::Abs ? format("abs({})", a) : format("(-{})", a);
  const std::string opposite = wide_arithmetic(Op::Multiply, a, *digits, "(-1)", {1, 0});
  return expr.op == Op::Abs ? format("CASE WHEN sign({0}) < 0 THEN {1} ELSE {0} END", a, opposite) : opposite;
}

Sql SqlPrinter::print_number_arithmetic(const Expr& expr) {
  const bool floats = expr.type.kind == Kind::Float;
  if (floats && expr.op == Op::Modulo) throw Untranslatable{"the remainder of floats"};
  const auto operand = [&](const ExprPtr& arg) {
    return floats ? fill_in(dialect_.as_double, {print(arg).value}) : widened(arg);
  };
  const std::string a = operand(expr.args[0]);
  const std::string b = operand(expr.args[1]);
  const bool divides = expr.op == Op::Divide || expr.op == Op::Modulo;
  Sql sql{format("({} {} {})", a, operator_of(expr.op), divides ? format("nullif({}, 0)", b) : b)};
  const std::optional<Digits> of_a = digits_of(*expr.args[0]);
  const std::optional<Digits> of_b = digits_of(*expr.args[1]);
  const bool would_round = of_a && of_b && !divides && !result_digits(expr.op, *of_a, *of_b).fit();
  if (would_round) sql.value = wide_arithmetic(expr.op, a, *of_a, b, *of_b);
  if (floats) sql.value = fill_in(dialect_.nan_as_null, {sql.value});
  const bool may_turn_null = floats || divides || (dialect_.overflows_to_null && expr.type.kind != Kind::Any);
  if (may_turn_null) sql.unreadable = format("({} IS NULL AND {} IS NOT NULL AND {} IS NOT NULL)", sql.value, a, b);
  return sql;
}

Sql SqlPrinter::print_arithmetic(const Expr& expr) {
  // If the first operand is itself Untranslatable, that is what is named.
  print(expr.args[0]);
  const Kind left = expr.args[0]->type.kind;
  const Kind right = expr.args[1]->type.kind;
  if (is_text(left) || is_text(right)) throw Untranslatable{"arithmetic on text"};
  const bool is_sum = expr.op == Op::Add || expr.op == Op::Subtract;
  const bool of_numbers = expr.type.kind == Kind::Any || (is_number(left) && is_number(right));
  const Sql own = is_sum && !of_numbers ? print_time_arithmetic(expr) : print_number_arithmetic(expr);
  return {own.value, any_unreadable(expr, own.unreadable)};
}

}  // namespace sluice

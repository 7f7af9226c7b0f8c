// Functions, arithmetic and conversions.
#include <cmath>

#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/printer.h"
#include "value/number.h"

namespace sluice {

std::string SqlPrinter::shifted(const std::string& wall, const Zone& zone, bool to_utc) const {
  if (zone.is_utc()) return wall;
  if (zone.name()[0] == '+' || zone.name()[0] == '-') {
    return format("({} {} {})", wall, to_utc ? '-' : '+',
                  print_literal(Value::of(Kind::Duration, zone.to_wall(0)), false));
  }
  return fill_in(to_utc ? dialect_.zone_to_utc : dialect_.utc_to_zone, {wall, dialect_.quote_text(zone.name())},
                 "a time with no offset in a named `timezone`");
}

std::string SqlPrinter::in_utc(const ExprPtr& moment) {
  const Sql& sql = print(moment);
  if (moment->type.kind != Kind::Date) return sql.instant ? fill_in(dialect_.as_wall, {sql.value}) : sql.value;
  if (moment->op == Op::Literal)
    return print_literal(Value::of(Kind::Timestamp, moment->locale->zone.to_utc(moment->value.exact)), false);
  return shifted(fill_in(dialect_.date_as_wall, {sql.value}), moment->locale->zone, true);
}

std::string SqlPrinter::in_zone(const ExprPtr& moment) {
  if (moment->op == Op::Localise) return print(moment->args[0]).value;
  return moment->type.kind == Kind::Date ? print(moment).value : shifted(in_utc(moment), moment->locale->zone, false);
}

Sql SqlPrinter::print_time_arithmetic(const Expr& expr) {
  const bool swapped = expr.op == Op::Add && is_moment(expr.args[1]->type.kind);
  const ExprPtr& a = expr.args[swapped ? 1 : 0];
  const ExprPtr& b = expr.args[swapped ? 0 : 1];
  const char sign = expr.op == Op::Add ? '+' : '-';
  if (expr.type.kind == Kind::Integer) return {fill_in(dialect_.days_between, {print(a).value, print(b).value})};
  if (expr.type.kind == Kind::Date) {
    const std::string& days = print(b).value;
    const std::string day = fill_in(dialect_.add_days, {print(a).value, expr.op == Op::Add ? days : "-" + days});
    if (b->op == Op::Literal && std::abs(to_double(b->value)) < 1e9) return {day};
    const std::string usable = format("({} BETWEEN -999999999 AND 999999999)", days);
    return {format("CASE WHEN {} THEN {} END", usable, day),
            format("({} IS NOT NULL AND NOT {})", print(a).value, usable)};
  }
  if (b->op == Op::Literal && b->value.in_months && !expr.locale->zone.is_utc())
    throw Untranslatable{"months added in a `timezone`"};
  return {format("({} {} {})", in_utc(a), sign, in_utc(b))};
}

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

Sql SqlPrinter::print_arithmetic(const Expr& expr) {
  const Kind left = expr.args[0]->type.kind;
  const Kind right = expr.args[1]->type.kind;
  if (is_text(left) || is_text(right)) throw Untranslatable{"arithmetic on text"};
  if (expr.type.kind != Kind::Any && !(is_number(left) && is_number(right)) && expr.op <= Op::Subtract)
    return print_time_arithmetic(expr);
  const bool floats = expr.type.kind == Kind::Float;
  if (floats && expr.op == Op::Modulo) throw Untranslatable{"the remainder of floats"};
  const auto operand = [&](const ExprPtr& arg) {
    return floats ? fill_in(dialect_.as_double, {print(arg).value}) : widened(arg);
  };
  const std::string a = operand(expr.args[0]);
  const std::string b = operand(expr.args[1]);
  const int index = static_cast<int>(expr.op) - static_cast<int>(Op::Add);
  const bool divides = expr.op >= Op::Divide;
  Sql sql{format("({} {} {})", a, "+-*/%"[index], divides ? format("nullif({}, 0)", b) : b)};
  const std::optional<Digits> of_a = digits_of(*expr.args[0]);
  const std::optional<Digits> of_b = digits_of(*expr.args[1]);
  if (of_a && of_b && !divides && !result_digits(expr.op, *of_a, *of_b).fit())
    sql.value = wide_arithmetic(expr.op, a, *of_a, b, *of_b);
  if (floats) sql.value = fill_in(dialect_.nan_as_null, {sql.value});
  if (floats || divides || (dialect_.overflows_to_null && expr.type.kind != Kind::Any)) {
    sql.unreadable = format("({} IS NULL AND {} IS NOT NULL AND {} IS NOT NULL)", sql.value, a, b);
  }
  return sql;
}

Sql SqlPrinter::print_read(const Expr& expr) {
  const ExprPtr& arg = expr.args[0];
  const Kind from = arg->type.kind;
  const Kind to = expr.type.kind;
  Sql sql = print(arg);
  const auto only_where = [&](const std::string& exact, const std::string& value) -> Sql {
    return {format("CASE WHEN {} THEN {} END", exact, value), sql_or({sql.unreadable, format("(NOT {})", exact)})};
  };
  if (to == Kind::Text && from == Kind::Date) return {fill_in(dialect_.date_as_text, {sql.value}), sql.unreadable};
  if (to == Kind::Text && (from == Kind::Any || from == Kind::Integer || from == Kind::Boolean)) {
    return {fill_in(dialect_.as_text, {sql.value}), sql.unreadable};
  }
  if (from == Kind::Any || from == Kind::Missing || (to == Kind::Decimal && is_number(from))) return sql;
  if (to == Kind::Float && is_number(from)) return {fill_in(dialect_.as_double, {sql.value}), sql.unreadable};
  if (to == Kind::Timestamp && from == Kind::Date) return {in_utc(arg), sql.unreadable};
  if (to == Kind::Integer && is_number(from))
    return only_where(format("({0} = round({0}) AND abs({0}) < 1e38)", sql.value), sql.value);
  if (to == Kind::Boolean && is_number(from))
    return only_where(format("({} IN (0, 1))", sql.value), sql.value + " = 1");
  if (to == Kind::Date && from == Kind::Timestamp) {
    const std::string day = format("CAST({} AS DATE)", in_zone(arg));
    return only_where(format("({} = {})", in_zone(arg), fill_in(dialect_.date_as_wall, {day})), day);
  }
  throw Untranslatable{
      format("reading {} ({}) as {}", join_words(column_names(arg)), to_string(from), with_article(to))};
}

std::string SqlPrinter::print_function(const Expr& expr) {
  const ExprPtr& first = expr.args[0];
  const std::string& a = print(first).value;
  const auto constant = [&](size_t i) {
    if (expr.args[i]->op != Op::Literal || !expr.args[i]->value.present() || expr.args[i]->value.exact < 0)
      throw Untranslatable{"a position or size that is negative or not constant"};
    return static_cast<int>(std::min<Int128>(Int128{expr.args[i]->value.exact}, 1'000'000'000));
  };
  switch (expr.op) {
    case Op::Negate:
    case Op::Abs:
      return print_sign_change(expr);
    case Op::Round: {
      const int places = expr.args.size() > 1 ? constant(1) : 0;
      if (first->type.kind != Kind::Float) return format("round({}, {})", widened(first), places);
      // Databases differ on which way a float's half goes.
      const std::string scaled = format("abs({} * {})", fill_in(dialect_.as_double, {a}),
                                        fill_in(dialect_.as_double, {format("1e{}", places)}));
      return format("CASE WHEN {1} < 4e15 THEN sign({0}) * {2} / {3} ELSE {0} END", a, scaled,
                    fill_in(dialect_.as_double,
                            {format("(floor({0}) + CASE WHEN {0} - floor({0}) >= 0.5 THEN 1 ELSE 0 END)", scaled)}),
                    fill_in(dialect_.as_double, {format("1e{}", places)}));
    }
    case Op::Concat:
      return format("({} || {})", a, print(expr.args[1]).value);
    case Op::Lower:
    case Op::Upper:
      return fill_in(expr.op == Op::Lower ? dialect_.lower : dialect_.upper, {a}, "changing case");
    case Op::Trim:
      return format("trim(BOTH ' ' FROM {})", a);
    case Op::Length:
      return format("length({})", first->type.kind == Kind::Any ? fill_in(dialect_.as_text, {a}) : a);
    case Op::Substring: {
      const int start = constant(1);
      if (expr.args.size() == 2) return format("substring({}, {})", a, std::max(start, 1));
      return format("substring({}, {}, {})", a, std::max(start, 1), std::max(constant(2) - (start == 0 ? 1 : 0), 0));
    }
    case Op::DateOf:
      return format("CAST({} AS DATE)", in_zone(first));
    case Op::Localise:
      return shifted(a, expr.locale->zone, true);
    default:
      return format("CAST(extract({} FROM {}) AS INTEGER)",
                    expr.op == Op::Year    ? "YEAR"
                    : expr.op == Op::Month ? "MONTH"
                                           : "DAY",
                    in_zone(first));
  }
}

}  // namespace sluice

// Conversions, rounding, and the functions of text.
#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/printer.h"
#include "value/float_half.h"

namespace sluice {
namespace {

int position_or_size(const ExprPtr& arg) {
  if (!is_literal(arg) || !arg->value.present() || arg->value.exact < 0)
    throw Untranslatable{"a position or size that is negative or not constant"};
  return static_cast<int>(std::min<Int128>(Int128{arg->value.exact}, 1'000'000'000));
}

/// A conversion of `from` that gives `value` where it loses nothing, and is unreadable elsewhere.
Sql only_where(const std::string& loses_nothing, const std::string& value, const Sql& from) {
  return {format("CASE WHEN {} THEN {} END", loses_nothing, value),
          sql_or({from.unreadable, format("(NOT {})", loses_nothing)})};
}

/// Nothing if SQL cannot read a number as that kind.
std::optional<Sql> number_read_as(Kind kind, const Sql& number, const Dialect& dialect) {
  if (kind == kAnyNumber) return number;
  if (kind == Kind::Float) return Sql{fill_in(dialect.as_double, {number.value}), number.unreadable};
  if (kind == Kind::Integer)
    return only_where(format("({0} = round({0}) AND abs({0}) < 1e38)", number.value), number.value, number);
  if (kind == Kind::Boolean) return only_where(format("({} IN (0, 1))", number.value), number.value + " = 1", number);
  return std::nullopt;
}

}  // namespace

Sql SqlPrinter::print_read(const Expr& expr) {
  const ExprPtr& arg = expr.args[0];
  const Kind from = arg->type.kind;
  const Kind to = expr.type.kind;
  const Sql& sql = print(arg);
  if (to == Kind::Text && from == Kind::Date) return {fill_in(dialect_.date_as_text, {sql.value}), sql.unreadable};
  if (to == Kind::Text && (from == Kind::Any || from == Kind::Integer || from == Kind::Boolean)) {
    return {fill_in(dialect_.as_text, {sql.value}), sql.unreadable};
  }
  if (from == Kind::Any || from == Kind::Missing) return sql;
  if (is_number(from)) {
    if (const std::optional<Sql> read = number_read_as(to, sql, dialect_)) return *read;
  }
  if (to == Kind::Timestamp && from == Kind::Date) return {in_utc(arg), sql.unreadable};
  if (to == Kind::Date && from == Kind::Timestamp) {
    const std::string day = format("CAST({} AS DATE)", in_zone(arg));
    return only_where(format("({} = {})", in_zone(arg), fill_in(dialect_.date_as_wall, {day})), day, sql);
  }
  const std::string name = arg->op == Op::Element ? arg->text : join_words(column_names(arg));
  throw Untranslatable{format("reading {} ({}) as {}", name, to_string(from), with_article(to))};
}

std::string SqlPrinter::print_round(const Expr& expr) {
  const ExprPtr& arg = expr.args[0];
  const int places = expr.args.size() > 1 ? position_or_size(expr.args[1]) : 0;
  if (arg->type.kind != Kind::Float) return format("round({}, {})", widened(arg), places);
  // Databases differ on which way a float's half goes.
  const std::string& value = print(arg).value;
  const std::string factor = fill_in(dialect_.as_double, {format("1e{}", places)});
  const std::string scaled = format("abs({} * {})", fill_in(dialect_.as_double, {value}), factor);
  const std::string share = format("CASE WHEN {} < {:e} THEN {} ELSE 1 END", scaled, kLeastWithExactHalf,
                                   fill_in(dialect_.as_double, {format("'{}'", kShareOfHalf)}));
  const std::string half = fill_in(dialect_.as_double, {format("floor({}) + 0.5", scaled)});
  const std::string whole = format("(floor({0}) + CASE WHEN {0} >= {1} * {2} THEN 1 ELSE 0 END)", scaled, half, share);
  return format("CASE WHEN {1} < 4e15 THEN sign({0}) * {2} / {3} ELSE {0} END", value, scaled,
                fill_in(dialect_.as_double, {whole}), factor);
}

std::string SqlPrinter::print_concat(const Expr& expr) {
  return format("({} || {})", print(expr.args[0]).value, print(expr.args[1]).value);
}

std::string SqlPrinter::print_case_change(const Expr& expr) {
  return fill_in(expr.op == Op::Lower ? dialect_.lower : dialect_.upper, {print(expr.args[0]).value}, "changing case");
}

std::string SqlPrinter::print_replace(const Expr& expr) {
  return format("replace({}, {}, {})", print(expr.args[0]).value, print(expr.args[1]).value, print(expr.args[2]).value);
}

std::string SqlPrinter::print_trim(const Expr& expr) {
  return format("trim(BOTH ' ' FROM {})", print(expr.args[0]).value);
}

std::string SqlPrinter::print_length(const Expr& expr) {
  const std::string& value = print(expr.args[0]).value;
  return format("length({})", expr.args[0]->type.kind == Kind::Any ? fill_in(dialect_.as_text, {value}) : value);
}

std::string SqlPrinter::print_substring(const Expr& expr) {
  const std::string& text = print(expr.args[0]).value;
  const int asked_start = position_or_size(expr.args[1]);
  const int start = std::max(asked_start, 1);
  if (expr.args.size() == 2) return format("substring({}, {})", text, start);
  // Position 0 lies before the text, and uses up one of the size.
  const int size = position_or_size(expr.args[2]) - (start - asked_start);
  return format("substring({}, {}, {})", text, start, std::max(size, 0));
}

}  // namespace sluice

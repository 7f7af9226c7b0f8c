// Time zones, the parts of a date, and the arithmetic of times.
#include <cmath>

#include "base/fail.h"
#include "exec/sql/printer.h"
#include "value/number.h"

namespace sluice {

std::string SqlPrinter::shifted(const std::string& wall, const Zone& zone, bool to_utc) const {
  if (zone.is_utc()) return wall;
  const bool is_fixed_offset = zone.name().starts_with('+') || zone.name().starts_with('-');
  if (is_fixed_offset) {
    return format("({} {} {})", wall, to_utc ? '-' : '+', print_literal(Value::duration(zone.to_wall(0)), false));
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

Sql SqlPrinter::print_date_part(const Expr& expr, std::string_view part) {
  const ExprPtr& moment = expr.args[0];
  return {format("CAST(extract({} FROM {}) AS INTEGER)", part, in_zone(moment)), print(moment).unreadable};
}

std::string SqlPrinter::print_date_of(const Expr& expr) { return format("CAST({} AS DATE)", in_zone(expr.args[0])); }

std::string SqlPrinter::print_localise(const Expr& expr) {
  return shifted(print(expr.args[0]).value, expr.locale->zone, true);
}

Sql SqlPrinter::print_days_added(const ExprPtr& date, Op op, const ExprPtr& count) {
  const std::string& days = print(count).value;
  const std::string day = fill_in(dialect_.add_days, {print(date).value, op == Op::Add ? days : "-" + days});
  if (is_literal(count) && std::abs(to_double(count->value)) < 1e9) return {day};
  const std::string usable = format("({} BETWEEN -999999999 AND 999999999)", days);
  return {format("CASE WHEN {} THEN {} END", usable, day),
          format("({} IS NOT NULL AND NOT {})", print(date).value, usable)};
}

Sql SqlPrinter::print_time_arithmetic(const Expr& expr) {
  const bool moment_is_second = expr.op == Op::Add && is_moment(expr.args[1]->type.kind);
  const ExprPtr& a = expr.args[moment_is_second ? 1 : 0];
  const ExprPtr& b = expr.args[moment_is_second ? 0 : 1];
  if (expr.type.kind == Kind::Integer) return {fill_in(dialect_.days_between, {print(a).value, print(b).value})};
  if (expr.type.kind == Kind::Date) return print_days_added(a, expr.op, b);
  if (is_literal(b) && b->value.in_months && !expr.locale->zone.is_utc())
    throw Untranslatable{"months added in a `timezone`"};
  return {format("({} {} {})", in_utc(a), expr.op == Op::Add ? '+' : '-', in_utc(b))};
}

}  // namespace sluice

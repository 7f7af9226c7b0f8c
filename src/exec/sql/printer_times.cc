// Time zones, the parts of a date, and the arithmetic of times.
#include <cmath>

#include "base/fail.h"
#include "base/text.h"
#include "exec/sql/printer.h"
#include "expr/time_parts.h"
#include "value/number.h"

namespace sluice {
namespace {

/// Where types are not known, a difference is taken for one unless it takes away a constant duration.
bool is_duration(const Expr& time) {
  if (time.type.kind != Kind::Any) return time.type.kind == Kind::Duration;
  return time.op == Op::Subtract && time.args[1]->type.kind != Kind::Duration;
}

std::string part_of_duration(TimePart part, const std::string& seconds) {
  if (part == TimePart::Epoch) return seconds;
  if (part == TimePart::Second) return format("({} % 60)", seconds);
  const auto whole = [&](int unit) { return format("CAST(({0} - {0} % {1}) / {1} AS BIGINT)", seconds, unit); };
  if (part == TimePart::Day) return whole(86'400);
  return part == TimePart::Hour ? format("({} % 24)", whole(3600)) : format("({} % 60)", whole(60));
}

std::string part_of_wall_clock(TimePart part, const std::string& wall, const Dialect& dialect) {
  if (part == TimePart::Second) return fill_in(dialect.clock_seconds, {wall});
  if (part != TimePart::Weekday && part != TimePart::IsoWeekday)
    return format("CAST(extract({} FROM {}) AS INTEGER)", upper(to_string(part)), wall);
  const std::string weekday = format("CAST({} AS INTEGER)", fill_in(dialect.iso_weekday, {wall}));
  return part == TimePart::Weekday ? format("({} % 7)", weekday) : weekday;
}

/// How far a wall-clock time is into its hour, minute or second.
std::string seconds_into(TimePart unit, const std::string& wall, const Dialect& dialect) {
  std::string seconds = part_of_wall_clock(TimePart::Second, wall, dialect);
  if (unit == TimePart::Minute) return seconds;
  if (unit == TimePart::Second) return format("({} % 1)", seconds);
  return format("({} * 60 + {})", part_of_wall_clock(TimePart::Minute, wall, dialect), seconds);
}

}  // namespace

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

std::string SqlPrinter::wall_clock(const ExprPtr& moment) {
  return moment->type.kind == Kind::Date ? fill_in(dialect_.date_as_wall, {in_zone(moment)}) : in_zone(moment);
}

std::string SqlPrinter::print_time_part(const Expr& expr) {
  const ExprPtr& time = expr.args[0];
  const TimePart part = time_part_of(expr);
  if (is_duration(*time)) return part_of_duration(part, fill_in(dialect_.duration_seconds, {print(time).value}));
  if (part == TimePart::Epoch) {
    const std::string start = print_literal(Value::of(Kind::Timestamp, Int128{0}), false);
    return fill_in(dialect_.duration_seconds, {format("({} - {})", in_utc(time), start)});
  }
  if (time->type.kind == Kind::Time) return part_of_wall_clock(part, print(time).value, dialect_);
  return part_of_wall_clock(part, is_clock_part(part) ? wall_clock(time) : in_zone(time), dialect_);
}

std::string SqlPrinter::print_date_trunc(const Expr& expr) {
  const ExprPtr& moment = expr.args[0];
  const TimePart unit = time_part_of(expr);
  const std::string name(to_string(unit));
  const Zone& zone = expr.locale->zone;
  const std::string wall = wall_clock(moment);
  if (unit == TimePart::Day) return shifted(fill_in(dialect_.date_as_wall, {print_date_of(expr)}), zone, true);
  if (!is_clock_part(unit)) return shifted(fill_in(dialect_.start_of_long_unit, {wall, name}), zone, true);
  const std::string start = fill_in(dialect_.start_of_short_unit, {wall, name, seconds_into(unit, wall, dialect_)});
  // An hour that occurs twice has two starts, so the moment keeps its offset.
  return zone.is_utc() ? start : format("({} - ({} - {}))", in_utc(moment), wall, start);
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

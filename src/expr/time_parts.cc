#include "expr/time_parts.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/assert.h"
#include "value/number.h"

namespace sluice {
namespace {

namespace chrono = std::chrono;

constexpr int64_t kSecondsPerDay = 86'400;

struct Spelling {
  std::string_view name;
  TimePart part;
};

/// The first of each part is its own.
constexpr Spelling kSpellings[] = {
    {"year", TimePart::Year},           {"quarter", TimePart::Quarter}, {"month", TimePart::Month},
    {"week", TimePart::Week},           {"day", TimePart::Day},         {"hour", TimePart::Hour},
    {"minute", TimePart::Minute},       {"second", TimePart::Second},   {"dow", TimePart::Weekday},
    {"isodow", TimePart::IsoWeekday},   {"doy", TimePart::DayOfYear},   {"epoch", TimePart::Epoch},
    {"dayofweek", TimePart::Weekday},   {"weekday", TimePart::Weekday}, {"dayofmonth", TimePart::Day},
    {"dayofyear", TimePart::DayOfYear}, {"weekofyear", TimePart::Week}, {"years", TimePart::Year},
    {"months", TimePart::Month},        {"weeks", TimePart::Week},      {"days", TimePart::Day},
    {"hours", TimePart::Hour},          {"minutes", TimePart::Minute},  {"seconds", TimePart::Second}};

/// From 0 up to `unit`, before 1970 too.
int64_t offset_in(int64_t amount, int64_t unit) {
  const int64_t rest = amount % unit;
  return rest < 0 ? rest + unit : rest;
}

int64_t day_number(int64_t wall) { return (wall - offset_in(wall, kSecondsPerDay)) / kSecondsPerDay; }

/// 1970 began on a Thursday.
int64_t days_since_monday(int64_t day) { return offset_in(day + 3, 7); }

/// A day's place in the calendar.
class CalendarDay {
 public:
  // The calendar repeats every 400 years, which keeps any day within the range of std::chrono::year.
  explicit CalendarDay(int64_t day)
      : cycles_(day / kDaysPerCycle), day_(chrono::days(day % kDaysPerCycle)), date_(day_) {}

  [[nodiscard]] int64_t year() const { return static_cast<int>(date_.year()) + cycles_ * 400; }
  [[nodiscard]] unsigned month() const { return static_cast<unsigned>(date_.month()); }
  [[nodiscard]] unsigned day() const { return static_cast<unsigned>(date_.day()); }
  /// Since the first of a month of its year.
  [[nodiscard]] int64_t days_since(unsigned month) const {
    return (day_ - chrono::sys_days(date_.year() / chrono::month(month) / 1)).count();
  }

 private:
  static constexpr int64_t kDaysPerCycle = 146'097;

  int64_t cycles_;
  chrono::sys_days day_;
  chrono::year_month_day date_;
};

/// How many days of a unit have gone before `day`.
int64_t days_into(TimePart unit, int64_t day) {
  if (unit == TimePart::Day) return 0;
  if (unit == TimePart::Week) return days_since_monday(day);
  const CalendarDay date(day);
  if (unit == TimePart::Month) return date.day() - 1;
  return date.days_since(unit == TimePart::Year ? 1 : (date.month() - 1) / 3 * 3 + 1);
}

Value in_seconds(Int128 nanos) { return normalise(Value::decimal(nanos, 9)); }

/// A day has 24 hours, and each part has the sign of the whole.
Value part_of_duration(TimePart part, Int128 nanos) {
  if (part == TimePart::Epoch) return in_seconds(nanos);
  if (part == TimePart::Day) return Value::integer(nanos / kNanosPerDay);
  const Int128 minutes = nanos / (60 * kNanosPerSecond);
  if (part == TimePart::Hour) return Value::integer(minutes / 60 % 24);
  return part == TimePart::Minute ? Value::integer(minutes % 60) : in_seconds(nanos % (60 * kNanosPerSecond));
}

/// Nothing if it lies billions of years away.
std::optional<int64_t> whole_seconds(Int128 wall) {
  const Int128 seconds = floor_divide(wall, kNanosPerSecond);
  if (seconds > INT64_MAX / 2 || seconds < INT64_MIN / 2) return std::nullopt;
  return static_cast<int64_t>(seconds);
}

}  // namespace

std::optional<TimePart> time_part_named(std::string_view name) {
  const auto* found = std::ranges::find(kSpellings, name, &Spelling::name);
  return found != std::end(kSpellings) ? std::optional(found->part) : std::nullopt;
}

std::string_view to_string(TimePart part) { return std::ranges::find(kSpellings, part, &Spelling::part)->name; }

bool is_unit(TimePart part) {
  return part != TimePart::Weekday && part != TimePart::IsoWeekday && part != TimePart::DayOfYear &&
         part != TimePart::Epoch;
}

bool is_clock_part(TimePart part) {
  return part == TimePart::Hour || part == TimePart::Minute || part == TimePart::Second;
}

std::vector<std::string> time_part_names(Op op) {
  std::vector<std::string> names;
  for (const auto& [name, part] : kSpellings) {
    if (name == to_string(part) && (op == Op::Extract || is_unit(part))) names.emplace_back(name);
  }
  return names;
}

ExprPtr time_function(Op op, TimePart part, ExprPtr time) {
  auto expr = std::make_shared<Expr>(*call(op, {std::move(time)}));
  expr->text = to_string(part);
  return expr;
}

TimePart time_part_of(const Expr& expr) {
  if (expr.op == Op::Year) return TimePart::Year;
  if (expr.op == Op::Month) return TimePart::Month;
  if (expr.op == Op::Day) return TimePart::Day;
  return std::ranges::find(kSpellings, expr.text, &Spelling::name)->part;
}

bool has_part(Kind kind, TimePart part) {
  if (kind == Kind::Duration) return is_clock_part(part) || part == TimePart::Day || part == TimePart::Epoch;
  return kind == Kind::Time ? is_clock_part(part) : is_moment(kind);
}

int64_t whole_part(TimePart part, int64_t wall) {
  const int64_t day = day_number(wall);
  switch (part) {
    case TimePart::Year:
      return CalendarDay(day).year();
    case TimePart::Quarter:
      return (CalendarDay(day).month() + 2) / 3;
    case TimePart::Month:
      return CalendarDay(day).month();
    case TimePart::Week: {
      const int64_t thursday = day - days_since_monday(day) + 3;
      return days_into(TimePart::Year, thursday) / 7 + 1;
    }
    case TimePart::Day:
      return CalendarDay(day).day();
    case TimePart::Hour:
      return offset_in(wall, kSecondsPerDay) / 3600;
    case TimePart::Minute:
      return offset_in(wall, 3600) / 60;
    case TimePart::Second:
      return offset_in(wall, 60);
    case TimePart::Weekday:
      return (days_since_monday(day) + 1) % 7;
    case TimePart::IsoWeekday:
      return days_since_monday(day) + 1;
    case TimePart::DayOfYear:
      return days_into(TimePart::Year, day) + 1;
    case TimePart::Epoch:
      return wall;
  }
  unreachable();
}

int64_t start_of_unit(TimePart unit, int64_t wall) {
  SLUICE_ASSERT(is_unit(unit));
  if (unit == TimePart::Second) return wall;
  if (is_clock_part(unit)) return wall - offset_in(wall, unit == TimePart::Hour ? 3600 : 60);
  const int64_t day = day_number(wall);
  return (day - days_into(unit, day)) * kSecondsPerDay;
}

Value extract_part(TimePart part, const Value& time, const Zone& zone) {
  if (!has_part(time.kind, part) || time.in_months) return Value::unreadable(Fault::NotATime);
  if (!is_moment(time.kind)) return part_of_duration(part, time.exact);
  if (part == TimePart::Epoch) return in_seconds(instant_of(time, zone));
  const Int128 wall = wall_clock_of(time, zone);
  if (part == TimePart::Second) return part_of_duration(part, wall - start_of_day(wall));
  const std::optional<int64_t> seconds = whole_seconds(wall);
  return seconds ? Value::integer(whole_part(part, *seconds)) : Value::unreadable(Fault::NotATime);
}

Value truncate_to(TimePart unit, const Value& moment, const Zone& zone) {
  const Int128 instant = instant_of(moment, zone);
  const Int128 wall = zone.to_wall(instant);
  const std::optional<int64_t> seconds = whole_seconds(wall);
  if (!seconds) return Value::unreadable(Fault::NotATime);
  const Int128 start = Int128{start_of_unit(unit, *seconds)} * kNanosPerSecond;
  // An hour that occurs twice has two starts, so within a day the moment keeps its offset.
  return Value::of(Kind::Timestamp, is_clock_part(unit) ? instant - (wall - start) : zone.to_utc(start));
}

}  // namespace sluice

#include "value/time.h"

#include <chrono>
#include <optional>

#include "base/fail.h"
#include "base/text.h"
#include "value/duration.h"
#include "value/time_cursor.h"

namespace sluice {
namespace {

namespace chrono = std::chrono;

constexpr int64_t kDaysPer400Years = 146'097;

std::optional<Int128> midnight(int year, int month, int day) {
  const chrono::year_month_day date{chrono::year(year), chrono::month(month), chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return Int128{chrono::sys_days(date).time_since_epoch().count()} * kNanosPerDay;
}

std::string clock_text(int64_t nanos) {
  std::string text = format("{:02}:{:02}:{:02}.{:09}", nanos / kNanosPerHour, nanos / kNanosPerMinute % 60,
                            nanos / kNanosPerSecond % 60, nanos % kNanosPerSecond);
  while (text.ends_with("000")) text.resize(text.size() - 3);
  if (text.back() == '.') text.pop_back();
  return text;
}

}  // namespace

Int128 floor_divide(Int128 amount, int64_t unit) { return amount / unit - (amount % unit < 0 ? 1 : 0); }

Int128 start_of_day(Int128 wall) { return floor_divide(wall, kNanosPerDay) * kNanosPerDay; }

CivilDate civil_date(Int128 wall) {
  // The calendar repeats every 400 years, which keeps any day within the range of std::chrono::year.
  const Int128 days = floor_divide(wall, kNanosPerDay);
  const Int128 cycles = floor_divide(days, kDaysPer400Years);
  const chrono::year_month_day date{chrono::sys_days(chrono::days(static_cast<int>(days - cycles * kDaysPer400Years)))};
  return {static_cast<int>(date.year()) + static_cast<int64_t>(cycles) * 400,
          static_cast<int>(static_cast<unsigned>(date.month())), static_cast<int>(static_cast<unsigned>(date.day()))};
}

Int128 add_months(Int128 wall, int64_t months) {
  const CivilDate from = civil_date(wall);
  const Int128 index = Int128{from.year} * 12 + from.month - 1 + months;
  constexpr int64_t kMonthsPer400Years = 4800;
  const Int128 cycles = floor_divide(index, kMonthsPer400Years);
  const auto within = static_cast<int>(index - cycles * kMonthsPer400Years);
  std::optional<Int128> start;
  for (int day = from.day; !start; --day) start = midnight(within / 12, within % 12 + 1, day);
  return *start + cycles * kDaysPer400Years * kNanosPerDay + (wall - start_of_day(wall));
}

[[gnu::flatten]] Value parse_moment(std::string_view text, const Zone& zone) {
  TimeCursor cursor(trim(text));
  int year = cursor.two_digits(99) * 100;
  year += cursor.two_digits(99);
  cursor.expect('-');
  const int month = cursor.two_digits(12);
  cursor.expect('-');
  const auto start = midnight(year, month, cursor.two_digits(31));
  if (start && cursor.done()) return Value::of(Kind::Date, *start);
  if (!cursor.take('T') && !cursor.take('t')) cursor.expect(' ');
  Int128 nanos = start.value_or(0) + cursor.time_of_day();
  if (cursor.at_end()) {
    if (!zone.is_utc()) nanos = zone.to_utc(nanos);
  } else {
    cursor.take(' ');
    nanos -= cursor.offset();
  }
  return start && cursor.done() ? Value::of(Kind::Timestamp, nanos) : Value::unreadable(Fault::NotATime);
}

Value parse_time_of_day(std::string_view text) {
  TimeCursor cursor(trim(text));
  const int64_t nanos = cursor.time_of_day();
  return cursor.done() ? Value::of(Kind::Time, nanos) : Value::unreadable(Fault::NotATime);
}

Value clock_now() {
  const auto micros = chrono::floor<chrono::microseconds>(chrono::system_clock::now()).time_since_epoch().count();
  return Value::of(Kind::Timestamp, Int128{micros} * 1000);
}

std::string time_to_text(const Value& value) {
  if (value.kind == Kind::Duration) return duration_text(value);
  const auto in_day = static_cast<int64_t>(value.exact - start_of_day(value.exact));
  if (value.kind == Kind::Time) return clock_text(in_day);
  const CivilDate date = civil_date(value.exact);
  const std::string day = format("{:04}-{:02}-{:02}", date.year, date.month, date.day);
  return value.kind == Kind::Date ? day : format("{}T{}Z", day, clock_text(in_day));
}

}  // namespace sluice

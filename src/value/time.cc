#include "value/time.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>
#include <optional>

#include "base/fail.h"
#include "base/text.h"
#include "value/number.h"
#include "value/time_cursor.h"
#include "value/zone_names.h"

namespace sluice {
namespace {

namespace chrono = std::chrono;

constexpr int64_t kSecondsPerDay = kNanosPerDay / kNanosPerSecond;
constexpr int64_t kDaysPer400Years = 146'097;

std::optional<Int128> midnight(int year, int month, int day) {
  const chrono::year_month_day date{chrono::year(year), chrono::month(month), chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return Int128{chrono::sys_days(date).time_since_epoch().count()} * kNanosPerDay;
}

/// Within the years that the zone rules can be asked about.
int64_t clamped_seconds(Int128 nanos) {
  constexpr Int128 kFurthest = 300'000'000'000;
  return static_cast<int64_t>(std::clamp(floor_divide(nanos, kNanosPerSecond), -kFurthest, kFurthest));
}

/// The time between two changes of a zone's offset, in seconds.
struct Stretch {
  int64_t begin;
  int64_t end;
  int64_t offset;
  std::string abbreviation;
};

/// Each thread remembers the answers, since the library gives them to one thread at a time.
const Stretch& stretch_at(const void* rules, int64_t utc) {
  thread_local std::map<std::pair<uintptr_t, int64_t>, Stretch> by_end;
  const auto zone = reinterpret_cast<uintptr_t>(rules);
  const auto known = by_end.upper_bound({zone, utc});
  if (known != by_end.end() && known->first.first == zone && known->second.begin <= utc) return known->second;
  // The library's own lock is one that a thread sanitizer cannot see.
  static std::mutex turn;
  const std::scoped_lock lock(turn);
  const auto info = static_cast<const chrono::time_zone*>(rules)->get_info(chrono::sys_seconds(chrono::seconds(utc)));
  const int64_t end = info.end.time_since_epoch().count();
  return by_end[{zone, end}] = {info.begin.time_since_epoch().count(), end, info.offset.count(), info.abbrev};
}

/// Null if there is no such zone.
const chrono::time_zone* rules_named(std::string_view name) {
  thread_local std::map<std::string, const chrono::time_zone*, std::less<>> found;
  if (const auto known = found.find(name); known != found.end()) return known->second;
  try {
    return found.emplace(name, chrono::locate_zone(name)).first->second;
  } catch (const std::runtime_error&) {
    return nullptr;
  }
}

std::string clock_text(int64_t nanos) {
  std::string text = format("{:02}:{:02}:{:02}.{:09}", nanos / kNanosPerHour, nanos / kNanosPerMinute % 60,
                            nanos / kNanosPerSecond % 60, nanos % kNanosPerSecond);
  while (text.ends_with("000")) text.resize(text.size() - 3);
  if (text.back() == '.') text.pop_back();
  return text;
}

struct Unit {
  std::string_view letter;
  std::string_view word;
  int64_t size;
  bool in_months = false;
};

constexpr Unit kUnits[] = {
    {"d", "day", kNanosPerDay},         {"h", "hour", kNanosPerHour},    {"m", "minute", kNanosPerMinute},
    {"s", "second", kNanosPerSecond},   {"w", "week", 7 * kNanosPerDay}, {"ms", "millisecond", 1'000'000},
    {"min", "minute", kNanosPerMinute}, {"mo", "month", 1, true},        {"y", "year", 12, true}};

std::string duration_text(const Value& duration) {
  if (duration.in_months) return format("{}mo", Int128{duration.exact});
  Int128 rest = duration.exact < 0 ? -duration.exact : duration.exact;
  std::vector<std::string> parts;
  for (const Unit& unit : {kUnits[0], kUnits[1], kUnits[2]}) {
    if (rest >= unit.size) parts.push_back(format("{}{}", rest / unit.size, unit.letter));
    rest %= unit.size;
  }
  if (rest > 0 || parts.empty()) parts.push_back(number_to_text(normalise(Value::of(Kind::Decimal, rest, 9))) + "s");
  return (duration.exact < 0 ? "-" : "") + join(parts, " ");
}

}  // namespace

Zone::Zone(std::string_view name) : name_(name) {
  TimeCursor cursor(name);
  offset_ = cursor.offset();
  if (cursor.done()) return;
  offset_ = 0;
  rules_ = rules_named(name);
  if (rules_ == nullptr) {
    fail("unknown timezone {}: use a name such as Europe/Berlin, or an offset such as +01:00", quote(name));
  }
}

[[gnu::noinline]] Int128 Zone::to_utc(Int128 wall) const {
  if (rules_ == nullptr) return wall - offset_;
  const int64_t seconds = clamped_seconds(wall);
  // No offset is as long as a day. A stretch is left behind once the clocks on both sides of its end have passed it.
  const Stretch* stretch = &stretch_at(rules_, seconds - kSecondsPerDay);
  while (seconds - stretch->offset >= stretch->end) {
    const Stretch& next = stretch_at(rules_, stretch->end);
    if (seconds - next.offset < stretch->end || next.end <= stretch->end) break;
    stretch = &next;
  }
  return wall - Int128{stretch->offset} * kNanosPerSecond;
}

Int128 Zone::to_wall(Int128 utc) const {
  if (rules_ == nullptr) return utc + offset_;
  return utc + Int128{stretch_at(rules_, clamped_seconds(utc)).offset} * kNanosPerSecond;
}

std::optional<Int128> to_utc_by_name(Int128 wall, std::string_view name, const Zone& home) {
  if (name == "UTC" || name == "GMT" || name == "UT" || name == "Z") return wall;
  if (name.find('/') != std::string_view::npos) {
    if (rules_named(name) == nullptr) return std::nullopt;
    return Zone(name).to_utc(wall);
  }
  const chrono::time_zone* rules = rules_named(home.name());
  if (rules == nullptr) return std::nullopt;
  const int64_t seconds = clamped_seconds(wall);
  for (const int64_t near : {seconds - kSecondsPerDay, seconds + kSecondsPerDay}) {
    const Stretch& stretch = stretch_at(rules, near);
    if (stretch.abbreviation == name) return wall - Int128{stretch.offset} * kNanosPerSecond;
  }
  return std::nullopt;
}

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
  const Int128 cycles = floor_divide(index, 4800);
  const auto within = static_cast<int>(index - cycles * 4800);
  std::optional<Int128> start;
  for (int day = from.day; !start; --day) start = midnight(within / 12, within % 12 + 1, day);
  return *start + cycles * kDaysPer400Years * kNanosPerDay + wall - floor_divide(wall, kNanosPerDay) * kNanosPerDay;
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

Value parse_duration(std::string_view text) {
  const Value unreadable = Value::unreadable(Fault::NotATime);
  const std::string lowered = lower(trim(text));
  std::string_view rest = lowered;
  Value total = Value::integer(0);
  std::optional<bool> in_months;
  while (!rest.empty()) {
    const size_t word_at = std::min(rest.find_first_not_of("+-.0123456789 "), rest.size());
    const size_t word_end = std::min(rest.find_first_of("+-.0123456789 ", word_at), rest.size());
    const std::string_view word = rest.substr(word_at, word_end - word_at);
    const Value amount = parse_number(rest.substr(0, word_at));
    const auto* unit = std::ranges::find_if(kUnits, [&](const Unit& known) {
      return word == known.letter || word == known.word || word == std::string(known.word) + "s";
    });
    if (!amount.present() || unit == std::end(kUnits) || in_months.value_or(unit->in_months) != unit->in_months) {
      return unreadable;
    }
    in_months = unit->in_months;
    const Value part = multiply_numbers(amount, Value::integer(unit->size));
    total = part.present() ? add_numbers(total, part) : part;
    if (!total.present()) return unreadable;
    rest = trim(rest.substr(word_end));
  }
  total = normalise(total);
  if (!in_months || total.kind != Kind::Integer || std::abs(to_double(total)) > (*in_months ? 1e6 : 1e24))
    return unreadable;
  return *in_months ? Value::months(total.exact) : Value::duration(total.exact);
}

Value clock_now() {
  const auto micros = chrono::floor<chrono::microseconds>(chrono::system_clock::now()).time_since_epoch().count();
  return Value::of(Kind::Timestamp, Int128{micros} * 1000);
}

std::string time_to_text(const Value& value) {
  if (value.kind == Kind::Duration) return duration_text(value);
  const auto in_day = static_cast<int64_t>(value.exact - floor_divide(value.exact, kNanosPerDay) * kNanosPerDay);
  if (value.kind == Kind::Time) return clock_text(in_day);
  const CivilDate date = civil_date(value.exact);
  const std::string day = format("{:04}-{:02}-{:02}", date.year, date.month, date.day);
  return value.kind == Kind::Date ? day : format("{}T{}Z", day, clock_text(in_day));
}

}  // namespace sluice

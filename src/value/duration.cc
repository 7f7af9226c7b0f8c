// Reads and spells lengths of time.
#include "value/duration.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "value/number.h"
#include "value/time.h"
#include "value/time_cursor.h"

namespace sluice {
namespace {

struct Unit {
  std::string_view letter;
  std::string_view word;
  /// In nanoseconds, or in months.
  int64_t size;
  bool in_months = false;
};

constexpr Unit kDay = {"d", "day", kNanosPerDay};
constexpr Unit kHour = {"h", "hour", kNanosPerHour};
constexpr Unit kMinute = {"m", "minute", kNanosPerMinute};
constexpr Unit kUnits[] = {kDay,
                           kHour,
                           kMinute,
                           {"s", "second", kNanosPerSecond},
                           {"w", "week", 7 * kNanosPerDay},
                           {"ms", "millisecond", 1'000'000},
                           {"min", "minute", kNanosPerMinute},
                           {"mo", "month", 1, true},
                           {"y", "year", 12, true}};

/// Null if there is none.
const Unit* unit_named(std::string_view word) {
  for (const Unit& unit : kUnits) {
    if (word == unit.letter || word == unit.word || word == std::string(unit.word) + "s") return &unit;
  }
  return nullptr;
}

/// A number of nanoseconds or of months.
struct Amount {
  Value count;
  bool in_months;
};

/// Takes a number and its unit.
std::optional<Amount> take_amount(std::string_view& text) {
  constexpr std::string_view kInNumber = "+-.0123456789 ";
  const size_t word_at = std::min(text.find_first_not_of(kInNumber), text.size());
  const size_t word_end = std::min(text.find_first_of(kInNumber, word_at), text.size());
  const Value number = parse_number(text.substr(0, word_at));
  const Unit* unit = unit_named(text.substr(word_at, word_end - word_at));
  text = trim(text.substr(word_end));
  if (!number.present() || unit == nullptr) return std::nullopt;
  const Value count = multiply_numbers(number, Value::integer(unit->size));
  if (!count.present()) return std::nullopt;
  return Amount{count, unit->in_months};
}

/// Nothing if there are no amounts, or months and fixed lengths are mixed.
std::optional<Amount> sum_of_amounts(std::string_view text) {
  std::optional<Amount> total = take_amount(text);
  while (total && !text.empty()) {
    const std::optional<Amount> next = take_amount(text);
    if (!next || next->in_months != total->in_months) return std::nullopt;
    total->count = add_numbers(total->count, next->count);
    if (!total->count.present()) return std::nullopt;
  }
  return total;
}

}  // namespace

Value parse_duration(std::string_view text) {
  constexpr double kMostMonths = 1e6;
  constexpr double kMostNanos = 1e24;
  const std::optional<Amount> total = sum_of_amounts(lower(trim(text)));
  if (!total) return Value::unreadable(Fault::NotATime);
  const Value count = normalise(total->count);
  const double most = total->in_months ? kMostMonths : kMostNanos;
  if (count.kind != Kind::Integer || std::abs(to_double(count)) > most) return Value::unreadable(Fault::NotATime);
  return total->in_months ? Value::months(count.exact) : Value::duration(count.exact);
}

std::string duration_text(const Value& duration) {
  if (duration.in_months) return format("{}mo", Int128{duration.exact});
  Int128 rest = duration.exact < 0 ? -duration.exact : duration.exact;
  std::vector<std::string> parts;
  for (const Unit& unit : {kDay, kHour, kMinute}) {
    if (rest >= unit.size) parts.push_back(format("{}{}", rest / unit.size, unit.letter));
    rest %= unit.size;
  }
  if (rest > 0 || parts.empty()) parts.push_back(number_to_text(normalise(Value::decimal(rest, 9))) + "s");
  return (duration.exact < 0 ? "-" : "") + join(parts, " ");
}

}  // namespace sluice

#include "value/batch_name.h"

#include <algorithm>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "value/time.h"

namespace sluice {
namespace {

constexpr int64_t kSecondsInHour = 3600;
constexpr int64_t kSecondsInDay = 24 * kSecondsInHour;
constexpr size_t kDigitsOfMonth = 6;
constexpr size_t kDigitsOfSecond = 14;

int64_t floor_to_multiple(int64_t time, int64_t unit) { return static_cast<int64_t>(floor_divide(time, unit)) * unit; }

int64_t start_of_next_month(int64_t start) {
  return static_cast<int64_t>(add_months(Int128{start} * kNanosPerSecond, 1) / kNanosPerSecond);
}

/// `YYYYMMDDhhmmss`.
std::string digits_of_time(int64_t time) {
  const CivilDate date = civil_date(Int128{time} * kNanosPerSecond);
  const int64_t clock = time - floor_to_multiple(time, kSecondsInDay);
  return format("{:04}{:02}{:02}{:02}{:02}{:02}", date.year, date.month, date.day, clock / kSecondsInHour,
                clock / 60 % 60, clock % 60);
}

/// Empty unless the name is only the parts of a time, with at most a mark after each.
std::string digits_of_dated_name(std::string_view name) {
  constexpr std::string_view kMarks = "-_.:TZ ";
  std::string digits;
  for (const char c : name) {
    const bool is_after_a_part = digits.size() >= 4 && digits.size() % 2 == 0;
    if (is_digit(c)) {
      digits += c;
    } else if (!is_after_a_part || kMarks.find(c) == std::string_view::npos) {
      return "";
    }
  }
  const bool has_whole_parts =
      digits.size() >= kDigitsOfMonth && digits.size() <= kDigitsOfSecond && digits.size() % 2 == 0;
  const bool has_likely_year = digits.starts_with("19") || digits.starts_with("20") || digits.starts_with("21");
  return has_whole_parts && has_likely_year ? digits : "";
}

int64_t end_of_last_part(int64_t start, size_t digits) {
  constexpr int64_t kLengths[] = {kSecondsInDay, kSecondsInHour, 60, 1};
  return digits == kDigitsOfMonth ? start_of_next_month(start) : start + kLengths[(digits - kDigitsOfMonth) / 2 - 1];
}

}  // namespace

NamedBatch batch_named(std::string name) {
  const std::string digits = digits_of_dated_name(name);
  if (digits.empty()) return {std::move(name)};
  const std::string all = digits + std::string("00000101000000").substr(digits.size());
  const Value moment = parse_moment(format("{}-{}-{}T{}:{}:{}", all.substr(0, 4), all.substr(4, 2), all.substr(6, 2),
                                           all.substr(8, 2), all.substr(10, 2), all.substr(12, 2)),
                                    Zone());
  if (!moment.present()) return {std::move(name)};
  const auto start = static_cast<int64_t>(moment.exact / kNanosPerSecond);
  return {std::move(name), start, end_of_last_part(start, digits.size())};
}

std::string name_like(const std::string& example, int64_t start) {
  const std::string digits = digits_of_time(start);
  std::string name = example;
  size_t taken = 0;
  for (char& c : name) {
    if (!is_digit(c)) continue;
    c = digits.at(taken);
    ++taken;
  }
  return name;
}

int64_t start_of_period(int64_t time, Period period) {
  // 1970 began on a Thursday.
  constexpr int64_t kSinceMonday = 3 * kSecondsInDay;
  switch (period) {
    case Period::Hour:
      return floor_to_multiple(time, kSecondsInHour);
    case Period::Day:
      return floor_to_multiple(time, kSecondsInDay);
    case Period::Week:
      return floor_to_multiple(time + kSinceMonday, 7 * kSecondsInDay) - kSinceMonday;
    case Period::Month:
      return floor_to_multiple(time, kSecondsInDay) -
             (civil_date(Int128{time} * kNanosPerSecond).day - 1) * kSecondsInDay;
  }
  unreachable();
}

NamedBatch batch_of_period(int64_t start, Period period) {
  switch (period) {
    case Period::Hour:
      return {name_like("0000-00-00T00", start), start, start + kSecondsInHour};
    case Period::Day:
      return {name_like("0000-00-00", start), start, start + kSecondsInDay};
    case Period::Week:
      return {name_like("0000-00-00", start), start, start + 7 * kSecondsInDay};
    case Period::Month:
      return {name_like("0000-00", start), start, start_of_next_month(start)};
  }
  unreachable();
}

std::string place_of_batch(std::string_view name) {
  std::string place;
  for (size_t at = 0; at < name.size();) {
    const size_t digits = std::find_if_not(name.begin() + at, name.end(), is_digit) - (name.begin() + at);
    if (digits == 0) {
      place += format("{:03}", static_cast<unsigned char>(name[at]));
      ++at;
      continue;
    }
    // A number stands where `0` would, and a longer one is greater.
    place += format("048{:03}{}", digits, name.substr(at, digits));
    at += digits;
  }
  return place;
}

BatchRange BatchRange::from(const std::string& text) {
  const size_t dots = text.find("..");
  if (dots == std::string::npos && !text.empty()) return {text, text, true};
  if (text.size() <= 2) fail("--batch takes a batch's name, or FIRST..LAST");
  BatchRange range{text.substr(0, dots), text.substr(dots + 2)};
  if (!range.first.empty() && !range.has(range.first))
    fail("--batch {} runs backwards: the first comes after the last", escape_bad_bytes(text));
  return range;
}

bool BatchRange::has(const std::string& name) const {
  if (is_one) return name == first;
  const std::string place = place_of_batch(name);
  const bool is_part_of_last = name.starts_with(last) && batch_named(last).start.has_value();
  return place >= place_of_batch(first) && (last.empty() || is_part_of_last || place <= place_of_batch(last));
}

}  // namespace sluice

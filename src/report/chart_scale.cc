#include "report/chart_scale.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "value/time.h"

namespace sluice {
namespace {

constexpr int64_t kMinute = 60;
constexpr int64_t kHour = 60 * kMinute;
constexpr int64_t kDay = 24 * kHour;
constexpr int kMostSteps = 4;

struct AxisRange {
  long double low;
  long double high;

  [[nodiscard]] long double largest() const { return std::max(std::abs(low), std::abs(high)); }
};

DateLabel label_at(long double seconds) {
  constexpr std::string_view kMonths[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                          "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
  const Int128 nanos = static_cast<Int128>(std::floor(seconds)) * kNanosPerSecond;
  const CivilDate date = civil_date(nanos);
  const auto since_midnight = static_cast<int64_t>((nanos - start_of_day(nanos)) / kNanosPerSecond);
  return {.day = format("{} {}", date.day, kMonths[date.month - 1]),
          .year = std::to_string(date.year),
          .clock = format("{:02}:{:02}", since_midnight / kHour, since_midnight % kHour / kMinute)};
}

/// With commas in the digits before its point.
std::string with_commas(std::string number) {
  const size_t first = number.starts_with('-') ? 1 : 0;
  const size_t end = std::min(number.find_first_not_of("0123456789", first), number.size());
  for (size_t group_end = end; group_end > first + 3; group_end -= 3) number.insert(group_end - 3, ",");
  return number;
}

/// A long fraction is cut short, rather than rounded to what might look like its limit.
std::string shortened_number(std::string_view number) {
  constexpr size_t kFewestDigits = 6;
  constexpr size_t kFewestDecimals = 2;
  const size_t point = number.find('.');
  const size_t first_digit = number.find_first_of("123456789");
  const bool is_plain_fraction =
      point != std::string_view::npos && number.find_first_of("eE") == std::string_view::npos;
  if (!is_plain_fraction || first_digit == std::string_view::npos) return std::string(number);
  const size_t end = std::max(first_digit + kFewestDigits + (first_digit < point ? 1 : 0), point + 1 + kFewestDecimals);
  return end + 1 < number.size() ? format("{}…", number.substr(0, end)) : std::string(number);
}

int exponent_of(long double amount) { return static_cast<int>(std::floor(std::log10(amount) + 1e-9L)); }

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
long double round_step(long double least) {
  const long double power = std::pow(10.0L, exponent_of(least));
  for (const int multiple : {1, 2, 5}) {
    if (multiple * power >= least * (1 - 1e-9L)) return multiple * power;
  }
  return 10 * power;
}

long double round_time_step(long double least) {
  for (const int64_t step : {kMinute, 5 * kMinute, 15 * kMinute, kHour, 3 * kHour, 6 * kHour, 12 * kHour, kDay}) {
    if (step >= least) return step;
  }
  return round_step(least / kDay) * kDay;
}

/// It has some width, and starts at zero if that is near.
AxisRange range_of_numbers(AxisRange range) {
  if (range.largest() == 0) return {0, 1};
  const bool is_flat = range.high - range.low <= range.largest() * 1e-12L;
  if (is_flat) return {range.low - range.largest() / 10, range.high + range.largest() / 10};
  if (range.low > 0 && range.low < range.high / 3) range.low = 0;
  if (range.high < 0 && range.high > range.low / 3) range.high = 0;
  return range;
}

AxisRange range_of_times(AxisRange range) {
  return range.low == range.high ? AxisRange{range.low - kDay, range.high + kDay} : range;
}

/// With just the digits that tell it from the next tick.
std::string number_label(long double amount, long double step, const AxisRange& range) {
  constexpr std::pair<int, std::string_view> kUnits[] = {{12, "T"}, {9, "B"}, {6, "M"}, {3, "k"}};
  if (amount == 0) return "0";
  const int largest = exponent_of(range.largest());
  const int finest = exponent_of(step);
  if (largest >= 15 || largest < -5)
    return format("{:.{}e}", amount, std::max(exponent_of(std::abs(amount)) - finest, 0));
  for (const auto& [exponent, unit] : kUnits) {
    const bool suits = largest >= std::max(exponent, 4) && finest >= exponent - 2;
    if (!suits) continue;
    const long double in_units = amount / std::pow(10.0L, exponent);
    return with_commas(format("{:.{}f}{}", in_units, std::max(exponent - finest, 0), unit));
  }
  return with_commas(format("{:.{}f}", amount, std::max(-finest, 0)));
}

std::string time_label(long double seconds, long double step) {
  const DateLabel label = label_at(seconds);
  if (step < kDay) return format("{} {}", label.day, label.clock);
  return step < 50 * kDay ? label.day : format("{} {}", label.day, label.year);
}

}  // namespace

std::optional<Magnitude> magnitude_of(std::string_view figure) {
  if (figure.empty()) return std::nullopt;
  double number = 0;
  const char* const end = figure.data() + figure.size();
  const std::from_chars_result read = std::from_chars(figure.data(), end, number);
  if (read.ec == std::errc() && read.ptr == end && std::isfinite(number)) return Magnitude{number};
  const Value moment = parse_moment(figure, Zone());
  if (!moment.present()) return std::nullopt;
  return Magnitude{static_cast<long double>(moment.exact) / kNanosPerSecond, true};
}

std::string readable_figure(std::string_view figure) {
  const std::optional<Magnitude> magnitude = magnitude_of(figure);
  if (!magnitude) return std::string(figure);
  if (!magnitude->is_time) return with_commas(shortened_number(figure));
  const DateLabel label = label_at(magnitude->amount);
  const bool has_clock = figure.find(':') != std::string_view::npos;
  return has_clock ? label.whole() : format("{} {}", label.day, label.year);
}

std::string DateLabel::whole() const { return day.empty() ? "" : format("{} {} {}", day, year, clock); }

DateLabel date_label(std::string_view time) {
  const std::optional<Magnitude> magnitude = magnitude_of(time);
  return magnitude && magnitude->is_time ? label_at(magnitude->amount) : DateLabel();
}

Scale::Scale(const std::vector<long double>& amounts, bool of_times) {
  const auto [least, greatest] = std::ranges::minmax(amounts);
  const AxisRange range = of_times ? range_of_times({least, greatest}) : range_of_numbers({least, greatest});
  const long double least_step = (range.high - range.low) / kMostSteps;
  long double step = of_times ? round_time_step(least_step) : round_step(least_step);
  const bool are_whole = std::ranges::all_of(amounts, [](long double each) { return each == std::floor(each); });
  if (are_whole) step = std::max(step, 1.0L);

  // A double that stands for a round number may lie a hair beyond it.
  constexpr long double kHair = 1e-6L;
  const auto first = static_cast<int64_t>(std::floor(range.low / step + kHair));
  const auto last = std::max(static_cast<int64_t>(std::ceil(range.high / step - kHair)), first + 1);
  for (int64_t tick = first; tick <= last; ++tick) {
    const long double amount = tick * step;
    ticks_.push_back({amount, of_times ? time_label(amount, step) : number_label(amount, step, range)});
  }
}

double Scale::share_of(long double amount) const {
  const long double lowest = ticks_.front().amount;
  return static_cast<double>((amount - lowest) / (ticks_.back().amount - lowest));
}

}  // namespace sluice

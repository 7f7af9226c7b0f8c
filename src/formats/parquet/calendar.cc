#include "formats/parquet/calendar.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <utility>

#include "base/fail.h"

namespace sluice {
namespace {

namespace chrono = std::chrono;

constexpr int64_t day_number(chrono::year_month_day date) { return chrono::sys_days(date).time_since_epoch().count(); }

constexpr int64_t kFirstGregorianDay = day_number(chrono::year(1582) / 10 / 15);
/// Before this, the old and the new library also disagree on the offsets of time zones.
constexpr int64_t kFirstAgreedDay = day_number(chrono::year(1900) / 1 / 1);

int64_t floor_divide(int64_t number, int64_t divisor) { return number / divisor - (number % divisor < 0 ? 1 : 0); }

/// The days to add, so that a Julian day keeps its year, month and day. 29 February 1000, which the Gregorian calendar
/// lacks, becomes 1 March.
int64_t gregorian_shift(int64_t day) {
  // Years that start in March end with their leap day. The calendars agree from March 200 until February 300.
  constexpr int64_t kMarch200 = day_number(chrono::year(200) / 3 / 1);
  constexpr int64_t kDaysInJulianCentury = 36'525;
  const int64_t century = 2 + floor_divide(day - kMarch200, kDaysInJulianCentury);
  return 2 - century + floor_divide(century, 4);
}

/// The major and the minor number.
std::pair<int, int> version_of(std::string_view text) {
  std::pair version{0, 0};
  const char* const end = text.data() + text.size();
  const char* const dot = std::from_chars(text.data(), end, version.first).ptr;
  if (dot != end) std::from_chars(dot + 1, end, version.second);
  return version;
}

bool is_utc(std::string_view zone) {
  constexpr std::array<std::string_view, 7> kNames = {"UTC", "Etc/UTC", "GMT", "Etc/GMT", "Z", "+00:00", "GMT+00:00"};
  return std::ranges::find(kNames, zone) != kNames.end();
}

int64_t items_per_day(const Type& type) {
  if (type.kind == Kind::Date) return 1;
  return kNanosPerDay / nanos_per_tick(type);
}

class GregorianCursor : public ColumnCursor {
 public:
  GregorianCursor(std::unique_ptr<ColumnCursor> stored, Calendar calendar, bool in_utc, std::string column,
                  Ambiguous ambiguous)
      : stored_(std::move(stored)),
        calendar_(calendar),
        in_utc_(in_utc),
        column_(std::move(column)),
        ambiguous_(ambiguous) {}

  size_t seek(int64_t row) override { return stored_->seek(row); }

  Vector read(size_t count) override {
    const Vector stored = stored_->read(count);
    if (stored.layout != Layout::Integers) fail("{} has a type that Spark does not write", column_);
    const bool is_date = stored.type.kind == Kind::Date;
    const int64_t per_day = items_per_day(stored.type);
    const bool can_shift = calendar_ == Calendar::Julian && (is_date || in_utc_);
    const int64_t first_agreed = is_date || can_shift ? kFirstGregorianDay : kFirstAgreedDay;
    int64_t* items = items_.room(count);
    uint8_t* states = states_.room(count);
    for (size_t row = 0; row < count; ++row) {
      items[row] = stored.integers()[stored.codes != nullptr ? stored.codes[row] : row];
      states[row] = stored.states != nullptr ? stored.states[row] : uint8_t{kPresent};
      const int64_t day = floor_divide(items[row], per_day);
      if (states[row] != kPresent || day >= first_agreed) continue;
      if (can_shift) {
        items[row] += gregorian_shift(day) * per_day;
      } else {
        if (ambiguous_ == Ambiguous::Fail) fail_ambiguous(is_date);
        states[row] = kUnreadable;
      }
    }
    return {stored.type, Layout::Integers, items, states};
  }

 private:
  [[noreturn]] void fail_ambiguous(bool is_date) const {
    fail(
        "{} holds {} in Spark's legacy calendar, and the file does not fix its meaning; write the file with "
        "Spark 3.1 or later and the rebase mode CORRECTED",
        column_, is_date ? "a date before 1582" : "a time before 1900");
  }

  std::unique_ptr<ColumnCursor> stored_;
  Calendar calendar_;
  bool in_utc_;
  std::string column_;
  Ambiguous ambiguous_;
  Buffer<int64_t> items_;
  Buffer<uint8_t> states_;
};

}  // namespace

Calendar calendar_of(const Footer& footer, const Type& type, PhysicalType physical) {
  const bool is_instant = type.kind == Kind::Timestamp && !type.local;
  if (type.kind != Kind::Date && !is_instant) return Calendar::Gregorian;
  const SparkLabels& spark = footer.spark;
  const bool int96 = physical == PhysicalType::Int96;
  const bool is_marked_legacy = int96 ? spark.legacy_int96 : spark.legacy_date_time;
  if (is_marked_legacy) return Calendar::Julian;
  if (spark.version.empty()) return spark.has_schema ? Calendar::Unknown : Calendar::Gregorian;
  const std::pair first_gregorian_version{3, int96 ? 1 : 0};
  return version_of(spark.version) < first_gregorian_version ? Calendar::Julian : Calendar::Gregorian;
}

std::unique_ptr<ColumnCursor> gregorian_cursor(std::unique_ptr<ColumnCursor> stored, Calendar calendar,
                                               const Footer& footer, std::string column, Ambiguous ambiguous) {
  return std::make_unique<GregorianCursor>(std::move(stored), calendar, is_utc(footer.spark.time_zone),
                                           std::move(column), ambiguous);
}

}  // namespace sluice

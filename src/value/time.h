// Dates and times, as nanoseconds. Nothing here looks at the machine's time zone.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "value/value.h"

namespace sluice {

/// A time zone. The default is UTC.
class Zone {
 public:
  Zone() = default;
  /// `UTC`, an offset such as `+09:00`, or an IANA name. Throws Error for anything else.
  explicit Zone(std::string_view name);

  [[nodiscard]] bool is_utc() const { return rules_ == nullptr && offset_ == 0; }
  [[nodiscard]] const std::string& name() const { return name_; }
  /// A wall-clock time that occurs twice or never is read with the offset from before the change.
  [[nodiscard]] Int128 to_utc(Int128 wall) const;
  [[nodiscard]] Int128 to_wall(Int128 utc) const;

 private:
  std::string name_ = "UTC";
  const void* rules_ = nullptr;  // A std::chrono::time_zone, whose header is too heavy to include here.
  int64_t offset_ = 0;
};

/// A Date or Timestamp in UTC. A Date starts at midnight in `zone`.
inline Int128 instant_of(const Value& moment, const Zone& zone) {
  return moment.kind == Kind::Date ? zone.to_utc(moment.exact) : Int128{moment.exact};
}

/// A Date or Timestamp as the clocks of `zone` show it.
inline Int128 wall_clock_of(const Value& moment, const Zone& zone) {
  return moment.kind == Kind::Date ? Int128{moment.exact} : zone.to_wall(moment.exact);
}

struct CivilDate {
  int64_t year;
  int month;
  int day;
};

Int128 floor_divide(Int128 amount, int64_t unit);
/// The midnight at or before a time.
Int128 start_of_day(Int128 wall);
CivilDate civil_date(Int128 wall);
/// The same day of another month, or that month's last.
Int128 add_months(Int128 wall, int64_t months);

/// An ISO 8601 date as a Date, or with a time after `T` or a space as a Timestamp; else Unreadable.
Value parse_moment(std::string_view text, const Zone& zone);
/// The same by a strptime pattern, in which `%f` is the fraction of a second.
Value parse_moment(std::string_view text, const std::string& pattern, const Zone& zone);
/// `09:30`, `09:30:15.25`.
Value parse_time_of_day(std::string_view text);
/// `90m`, `2h`, `3d`, `1.5 hours`, `1 day 6 hours`, `2 months`.
Value parse_duration(std::string_view text);

Value clock_now();

/// For a Date, Timestamp, Time or Duration.
std::string time_to_text(const Value& value);

}  // namespace sluice

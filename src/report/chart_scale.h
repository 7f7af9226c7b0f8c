// A chart's axis of values: where a figure lies on it, and its round ticks.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// A figure that can be drawn.
struct Magnitude {
  /// A time is in seconds since 1970. It is wide enough for the distance between any two doubles.
  long double amount = 0;
  bool is_time = false;
};

/// Nothing unless the text is a finite number, a date or a timestamp.
std::optional<Magnitude> magnitude_of(std::string_view figure);

/// A figure for a reader: `1,234.5`, `0.333333…` or `4 Jan 2027 09:30`, and any other text as it is.
std::string readable_figure(std::string_view figure);

/// The parts of a time, in UTC.
struct DateLabel {
  std::string day;  ///< `4 Jan`
  std::string year;
  std::string clock;  ///< `09:30`

  /// `4 Jan 2027 09:30`.
  [[nodiscard]] std::string whole() const;
};

/// Its parts are empty if the text is not a time.
DateLabel date_label(std::string_view time);

class Scale {
 public:
  struct Tick {
    long double amount = 0;
    std::string label;
  };

  /// From a tick at or below the least of `amounts` to one at or above the greatest. There must be at least one.
  Scale(const std::vector<long double>& amounts, bool of_times);

  [[nodiscard]] const std::vector<Tick>& ticks() const { return ticks_; }
  /// 0 at the lowest tick, and 1 at the highest.
  [[nodiscard]] double share_of(long double amount) const;

 private:
  std::vector<Tick> ticks_;
};

}  // namespace sluice

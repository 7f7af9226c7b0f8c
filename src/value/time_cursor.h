#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "base/text.h"
#include "value/value.h"

namespace sluice {

inline constexpr int64_t kNanosPerMinute = 60 * kNanosPerSecond;
inline constexpr int64_t kNanosPerHour = 60 * kNanosPerMinute;

/// Reads the parts of a time from left to right. Once something does not fit, done() stays false.
class TimeCursor {
 public:
  explicit TimeCursor(std::string_view text) : at_(text.data()), end_(text.data() + text.size()) {}

  [[nodiscard]] bool at_end() const { return at_ == end_; }
  [[nodiscard]] bool done() const { return good_ && at_end(); }
  [[nodiscard]] bool good() const { return good_; }
  [[nodiscard]] size_t left() const { return end_ - at_; }
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }
  [[nodiscard]] size_t digits_ahead() const { return std::find_if_not(at_, end_, is_digit) - at_; }

  void skip(size_t count) { at_ += count; }

  template <typename Test>
  std::string_view take_while(Test test) {
    const char* const start = at_;
    at_ = std::find_if_not(at_, end_, test);
    return {start, at_};
  }

  bool take(char c) {
    const bool found = !at_end() && *at_ == c;
    at_ += found ? 1 : 0;
    return found;
  }
  void expect(char c) { good_ &= take(c); }

  int two_digits(int most) {
    if (left() < 2) {
      good_ = false;
      return 0;
    }
    const int number = (at_[0] - '0') * 10 + (at_[1] - '0');
    good_ &= is_digit(at_[0]) && is_digit(at_[1]) && number <= most;
    at_ += 2;
    return number;
  }

  /// Of at least one digit.
  int64_t number(size_t most_digits) {
    good_ &= !at_end() && is_digit(*at_);
    const char* const last = at_ + std::min(most_digits, left());
    int64_t total = 0;
    for (; at_ != last && is_digit(*at_); ++at_) total = total * 10 + (*at_ - '0');
    return total;
  }

  int64_t fraction() {
    good_ &= !at_end() && is_digit(*at_);
    int64_t nanos = 0;
    for (int64_t unit = kNanosPerSecond / 10; !at_end() && is_digit(*at_); unit /= 10) {
      nanos += (*at_ - '0') * unit;
      ++at_;
    }
    return nanos;
  }

  int64_t time_of_day() {
    int64_t nanos = two_digits(23) * kNanosPerHour;
    expect(':');
    nanos += two_digits(59) * kNanosPerMinute;
    if (!take(':')) return nanos;
    nanos += two_digits(60) * kNanosPerSecond;
    if (take('.') || take(',')) nanos += fraction();
    return nanos;
  }

  int64_t offset() {
    if (take('Z') || take('z')) return 0;
    if (take('U')) {
      expect('T');
      expect('C');
      return 0;
    }
    const bool behind = take('-');
    if (!behind) expect('+');
    int64_t nanos = two_digits(23) * kNanosPerHour;
    if (take(':') || digits_ahead() > 0) nanos += two_digits(59) * kNanosPerMinute;
    return behind ? -nanos : nanos;
  }

 private:
  const char* at_;
  const char* end_;
  bool good_ = true;
};

}  // namespace sluice

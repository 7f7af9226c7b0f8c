// A value's place in an order, in a form that is quick to sort and to compare.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "value/number.h"

namespace sluice {

/// Only values of one family compare. Families sort in this order, so that a missing start is before every value.
enum class Family : uint8_t {
  Missing,
  Boolean,
  Number,
  Moment,
  TimeOfDay,
  Duration,
  Text,
  OpenEnd,
  // A row with one of these is only counted in its group.
  Unreadable,
  Unasserted
};

/// Of consecutive integers, only the first and the last need to be kept.
enum class RunEnd : uint8_t { Neither, First, Last };

struct Point {
  /// It never falls as the value rises. A number is its nearest double, a time its microseconds, and text its start.
  uint64_t word = 0;
  /// The whole text, or the bytes of the Value. Empty if `word` tells all.
  std::string_view rest;
  Family family = Family::Missing;
  RunEnd run_end = RunEnd::Neither;
};

/// A Date stands for midnight in UTC. The Point may refer to the value's text, or to what it puts in `arena`.
Point point_of(const Value& value, Arena& arena);
/// The same for `digits / 10^scale`.
Point point_of_digits(int64_t digits, int scale, Arena& arena);

inline constexpr uint64_t kSignBit = uint64_t{1} << 63;
inline Point point_of_micros(int64_t micros, Family family) { return {micros ^ kSignBit, {}, family}; }

/// For an integer, itself, and for any kind of time, its nanoseconds.
Int128 amount_of(const Point& point);

/// For two Points of this family and word. It takes them apart so that callers can keep them in registers.
int compare_rests(Family family, uint64_t word, std::string_view a, std::string_view b);

/// Negative, zero or positive.
inline int compare(const Point& a, const Point& b) {
  if (a.family != b.family) return order_of(a.family, b.family);
  if (a.word != b.word) return order_of(a.word, b.word);
  return a.rest.empty() && b.rest.empty() ? 0 : compare_rests(a.family, a.word, a.rest, b.rest);
}

}  // namespace sluice

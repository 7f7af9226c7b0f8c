// Numbers and times as 64-bit integers that are in the same order, wherever a column's values allow that.
#pragma once

#include <cstddef>
#include <cstdint>

#include "measure/statistic_state.h"
#include "value/number.h"

namespace sluice {

/// How each of some values is a key: a float by its bits, an exact number by its digits at a scale that they share, and
/// a time by its nanoseconds.
class KeyForm {
 public:
  /// Widens to suit more values. Once they have no keys, they never have again.
  void include(const TakenValues& batch);
  void include(const KeyForm& other);

  /// If not, they are of mixed kinds, or too long.
  [[nodiscard]] bool has_keys() const { return kind_ != Kind::Any; }
  [[nodiscard]] bool has_same_keys_as(const KeyForm& other) const {
    return kind_ == other.kind_ && scale_ == other.scale_ && single_ == other.single_;
  }
  /// What turns the key of a form that it includes into its own.
  [[nodiscard]] int64_t factor_from(const KeyForm& narrower) const { return factor_from(narrower.scale_); }

  /// For a batch that it includes: writes a key for each row that is taken, and returns how many. There must be room
  /// for one for every row.
  size_t write_keys(const TakenValues& batch, int64_t* keys) const;
  [[nodiscard]] Value value_of_key(int64_t key) const;

 private:
  static constexpr int kMostPlaces = 18;

  /// Of values like this one, of which none is more than `times` as far from zero.
  static KeyForm like(const Value& value, uint64_t times = 1);
  void include(const Value& value);
  [[nodiscard]] int64_t factor_from(int scale) const { return static_cast<int64_t>(power_of_ten(scale_ - scale)); }

  /// Missing before the first value, Any if there are no keys, and Decimal for all exact numbers.
  Kind kind_ = Kind::Missing;
  bool single_ = false;
  /// From 0 to kMostPlaces.
  int scale_ = 0;
  /// No key of an exact number or a time is further from zero.
  uint64_t furthest_ = 0;
};

/// A strict order of all numbers, or of all times, which agrees with that of their keys. compare() would not do, since
/// there two numbers that differ may both equal one float.
bool comes_before(const Value& a, const Value& b);

}  // namespace sluice

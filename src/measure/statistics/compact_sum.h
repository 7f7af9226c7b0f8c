// An exact sum that is small enough to keep for each of a million groups.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>
#include <variant>

#include "measure/exact_sum.h"
#include "measure/float_parts.h"
#include "value/number.h"

namespace sluice {

/// A total of squares, in 256 bits.
struct SquareTotal {
  using Half [[gnu::aligned(8)]] = __uint128_t;
  Half low = 0;
  Half high = 0;

  static SquareTotal square_of(Int128 number) {
    const auto bits = static_cast<__uint128_t>(number);
    const auto sign = static_cast<__uint128_t>(number >> 127);
    const __uint128_t magnitude = (bits ^ sign) - sign;
    const __uint128_t lower = static_cast<uint64_t>(magnitude);
    const __uint128_t upper = magnitude >> 64;
    const __uint128_t middle = 2 * (lower * upper);
    __uint128_t sum = 0;
    const bool carries = __builtin_add_overflow(lower * lower, middle << 64, &sum);
    return {sum, upper * upper + (middle >> 64) + (carries ? 1 : 0)};
  }

  /// False, and no change, if the total would not stay below 2^255.
  bool add(const SquareTotal& other) {
    __uint128_t new_low = 0;
    const bool carries = __builtin_add_overflow(__uint128_t{low}, __uint128_t{other.low}, &new_low);
    const __uint128_t new_high = high + other.high + (carries ? 1 : 0);
    if (new_high >> 127 != 0) return false;
    low = new_low;
    high = new_high;
    return true;
  }
};

/// Counts in 128 bits of one unit: a power of ten for exact numbers, and of two for floats. What does not fit that is
/// refused, and is for an ExactSum. Its figures are those of an ExactSum, bit for bit.
template <ExactSum::Squares WithSquares>
class CompactSum {
 public:
  /// False, and no change, if it does not fit the present unit.
  bool add_quickly(const Value& number) {
    if (number.kind == Kind::Float) {
      const FloatParts parts(number.real);
      const unsigned shift = parts.digits == 0 ? 0 : parts.exponent - exponent_;
      if (base_ == Base::Two && shift < 127 - FloatParts::kDigitBits && !parts.is_infinite()) [[likely]]
        return add_units(Int128{parts.digits} << shift);
    } else {
      const auto digits = static_cast<int64_t>(number.exact);
      const int shift = -number.scale - exponent_;
      if (base_ == Base::Ten && shift >= 0 && shift <= 18 && digits == number.exact) [[likely]]
        return add_units(Int128{digits} * static_cast<int64_t>(power_of_ten(shift)));
    }
    return false;
  }
  // False, and no change, if it fits no unit.
  bool add(const Value& number);
  bool merge(const CompactSum& other);

  /// Adds all that it holds.
  void add_to(ExactSum& sum) const;
  /// From now on it refuses everything, and only remembers where its owner has moved it.
  void forward_to(uint32_t place) {
    base_ = Base::Forwarded;
    place_ = place;
  }
  [[nodiscard]] std::optional<uint32_t> forwarded_to() const {
    return base_ == Base::Forwarded ? std::optional(place_) : std::nullopt;
  }

  // As those of ExactSum. Empty if it takes one of those to tell.
  [[nodiscard]] std::optional<Value> sum() const { return divided_by(1); }
  [[nodiscard]] std::optional<Value> mean() const { return divided_by(count_); }
  [[nodiscard]] std::optional<Value> standard_deviation() const
    requires(WithSquares == ExactSum::Squares::Summed);

 private:
  static constexpr bool kHasSquares = WithSquares == ExactSum::Squares::Summed;
  enum class Base : uint8_t { None, Ten, Two, Forwarded };

  bool add_units(Int128 units) {
    Int128 total = 0;
    if (__builtin_add_overflow(Int128{total_}, units, &total)) return false;
    if constexpr (kHasSquares) {
      if (!squares_.add(SquareTotal::square_of(units))) return false;
    }
    total_ = total;
    ++count_;
    return true;
  }
  /// Changes to a smaller unit. After false it is of no use.
  bool lower_exponent_to(int exponent);
  [[nodiscard]] bool is_zero() const;
  [[nodiscard]] std::optional<Value> divided_by(uint64_t divisor) const;

  Value::Packed total_ = 0;
  uint64_t count_ = 0;
  /// The unit is the base to this power.
  int16_t exponent_ = 0;
  Base base_ = Base::None;
  uint32_t place_ = 0;
  /// In the square of the unit.
  [[no_unique_address]] std::conditional_t<kHasSquares, SquareTotal, std::monostate> squares_;
};

static_assert(sizeof(CompactSum<ExactSum::Squares::Skipped>) == 32);
static_assert(sizeof(CompactSum<ExactSum::Squares::Summed>) == 64);

}  // namespace sluice

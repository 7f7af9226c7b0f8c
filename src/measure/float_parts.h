#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace sluice {

/// A double as `digits` times 2^`exponent`.
struct FloatParts {
  static constexpr int kDigitBits = 53;
  static constexpr int kLeastExponent = -1074;
  /// How many there are. The greatest is that of the infinities.
  static constexpr int kExponents = 2047;

  explicit FloatParts(double number) {
    constexpr int kFractionBits = kDigitBits - 1;
    constexpr uint64_t kLeadingOne = uint64_t{1} << kFractionBits;
    const auto bits = std::bit_cast<uint64_t>(number);
    const auto stored = static_cast<int>((bits << 1) >> kDigitBits);
    // A subnormal number has no leading one, and the exponent of the least normal one.
    const auto magnitude = static_cast<int64_t>((bits & (kLeadingOne - 1)) | (stored != 0 ? kLeadingOne : 0));
    // Negated without a branch, since signs may come in any order.
    const int64_t sign = static_cast<int64_t>(bits) >> 63;
    digits = (magnitude ^ sign) - sign;
    exponent = std::max(stored, 1) - 1 + kLeastExponent;
  }

  [[nodiscard]] bool is_infinite() const { return exponent == kLeastExponent + kExponents - 1; }

  int64_t digits;
  int exponent;
};

}  // namespace sluice

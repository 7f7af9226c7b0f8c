#pragma once

#include <string>
#include <string_view>

#include "value/value.h"

namespace sluice {

/// An exact number that may be too large for a Value.
class WideNumber {
 public:
  /// The least byte comes first.
  static WideNumber from_unsigned(std::string_view bytes);
  /// The same in two's complement, divided by 10 to the power of `scale`.
  static WideNumber from_signed(std::string_view bytes, int scale);
  /// DuckDB's BIGNUM: three bytes of sign and length, and then the magnitude with its greatest byte first. Every bit
  /// of a negative number is inverted.
  static WideNumber from_duckdb(std::string_view bytes);

  /// A Decimal, without as many of the zeros at its end as it takes to fit; else Unreadable.
  [[nodiscard]] Value value() const;
  /// All of its digits, with no zero at the end of a fraction.
  [[nodiscard]] std::string text() const;

 private:
  /// In base 2^32, the least first.
  std::u32string magnitude_;
  bool negative_ = false;
  int scale_ = 0;
};

}  // namespace sluice

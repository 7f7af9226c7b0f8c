// Spark gives each decimal a fixed type of up to 38 digits, and makes room by dropping digits after the point. These
// are forms of its SQL that drop none.
#pragma once

#include <string>
#include <vector>

#include "expr/expr.h"

namespace sluice {

/// The digits that a type has room for, before the point and after it.
struct Digits {
  int whole = 0;
  int scale = 0;

  /// Whether one type can have them all.
  [[nodiscard]] bool fit() const;
  /// With as many before the point as there is room for.
  [[nodiscard]] Digits capped() const;
};

/// Spark's type for a 64-bit integer that meets a decimal.
inline constexpr Digits kIntegerDigits{20, 0};

Digits common_digits(Digits a, Digits b);
/// For a sum, a difference, a product or a remainder.
Digits result_digits(Op op, Digits a, Digits b);

/// The same number with more digits after the point, or null if it is too large for that.
std::string at_scale(const std::string& number, int scale);
/// The same, but the query fails in place of that null.
std::string at_scale_or_fail(const std::string& number, int scale);

/// A sum, a difference or a product, or null if it needs more than 38 digits. Throws Untranslatable.
std::string wide_arithmetic(Op op, const std::string& a, Digits of_a, const std::string& b, Digits of_b);

/// A part of a number's square: `sql` times ten to the power of `exponent`.
struct SquareTerm {
  std::string sql;
  int exponent;
};
/// Whole numbers that add up to the square, each small enough to be summed over any table.
std::vector<SquareTerm> square_terms(const std::string& number, int scale);

}  // namespace sluice

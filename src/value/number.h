// Exact numbers of up to 38 digits, and floats.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "value/value.h"

namespace sluice {

inline constexpr int kMaxDigits = 38;

/// For an exponent from 0 to kMaxDigits.
inline Int128 power_of_ten(int exponent) {
  static constexpr auto kPowers = [] {
    std::array<Int128, kMaxDigits + 1> powers{1};
    for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
    return powers;
  }();
  return kPowers[exponent];
}

/// The commonest spelling of a number: an optional minus, up to 18 digits and an optional point. False for any other.
inline bool parse_plain_number(std::string_view text, int64_t& digits, int& scale, char mark = '.') {
  const bool negative = !text.empty() && text[0] == '-';
  const char* at = text.data() + (negative ? 1 : 0);
  const char* end = text.data() + text.size();
  if (at == end || end - at > 18) return false;
  const char* point = nullptr;
  int64_t total = 0;
  for (const char* first = at; at < end; ++at) {
    const auto digit = static_cast<unsigned char>(*at - '0');
    if (digit < 10) {
      total = total * 10 + digit;
    } else if (*at == mark && point == nullptr && end - first > 1) {
      point = at;
    } else {
      return false;
    }
  }
  digits = negative ? -total : total;
  scale = point != nullptr ? static_cast<int>(end - point - 1) : 0;
  return true;
}

/// An Integer or Decimal from digits with an optional sign, point, exponent and space around; else Unreadable.
Value parse_number(std::string_view text);

/// Without zeros at the end of its fraction, and as an Integer if it is whole and fits.
Value normalise(Value exact);

/// The nearest double to any number.
double to_double(const Value& number);
double to_double_by_text(Int128 digits, int scale);
inline double to_double(Int128 digits, int scale) {
  constexpr int64_t kExact = int64_t{1} << 53;
  if (digits >= kExact || digits <= -kExact || scale < 0 || scale > 18) return to_double_by_text(digits, scale);
  // Both operands are exact as doubles, so one division rounds correctly.
  return static_cast<double>(static_cast<int64_t>(digits)) /
         static_cast<double>(static_cast<int64_t>(power_of_ten(scale)));
}

/// -1, 0 or 1.
template <typename T>
int order_of(T a, T b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

/// Negative, zero or positive. An exact number that meets a float stands for the float nearest to it, unless it is
/// whole.
int compare_numbers(const Value& a, const Value& b);

// Exact on exact numbers, and Unreadable rather than wrong when the result does not fit.
Value add_numbers(const Value& a, const Value& b);
Value multiply_numbers(const Value& a, const Value& b);
Value negate_number(Value number);
/// How far apart they are.
Value distance_between(const Value& a, const Value& b);
/// Always a Float.
Value divide_numbers(const Value& a, const Value& b);
/// Takes the sign of `a`.
Value remainder_of(const Value& a, const Value& b);
/// Halves go away from zero.
Value round_number(const Value& number, int places);

std::string number_to_text(const Value& number);

}  // namespace sluice

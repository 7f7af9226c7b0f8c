#include "value/number.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/text.h"
#include "value/float_half.h"

namespace sluice {
namespace {

constexpr int kMaxExponent = 4000;

Value exact_number(Int128 digits, int scale) {
  if (std::abs(scale) > kMaxExponent) return Value::unreadable(Fault::Overflow);
  return Value::of(scale == 0 ? Kind::Integer : Kind::Decimal, digits, scale);
}

/// Multiplies by 10^places. False if that does not fit.
bool shift(Int128& digits, int places) {
  if (digits == 0 || places == 0) return true;
  return places <= kMaxDigits && !__builtin_mul_overflow(digits, power_of_ten(places), &digits);
}

/// The same, for a result of at most kMaxDigits digits that is not negative.
bool shift_within_digits(Int128& digits, int places) {
  if (!shift(digits, places)) return false;
  return digits < power_of_ten(kMaxDigits);
}

struct Aligned {
  Int128 a;
  Int128 b;
  int scale;
  bool fits;
};

Aligned align(const Value& a, const Value& b) {
  Aligned both{a.exact, b.exact, std::max(a.scale, b.scale), false};
  both.fits = shift(both.a, both.scale - a.scale) && shift(both.b, both.scale - b.scale);
  return both;
}

/// `operation` on two exact numbers, and if that overflows, on their shortest forms: a number may come with zeros at
/// its end that only its neighbours in a batch needed.
template <typename Operation>
Value exactly(Operation operation, const Value& a, const Value& b) {
  const Value result = operation(a, b);
  return result.present() ? result : operation(normalise(a), normalise(b));
}

Value exact_sum(const Value& a, const Value& b) {
  const Aligned both = align(a, b);
  Int128 sum = 0;
  if (!both.fits || __builtin_add_overflow(both.a, both.b, &sum)) return Value::unreadable(Fault::Overflow);
  return exact_number(sum, both.scale);
}

Value exact_product(const Value& a, const Value& b) {
  Int128 product = 0;
  if (__builtin_mul_overflow(Int128{a.exact}, Int128{b.exact}, &product)) return Value::unreadable(Fault::Overflow);
  return exact_number(product, a.scale + b.scale);
}

Value exact_remainder(const Value& a, const Value& b) {
  const Aligned both = align(a, b);
  if (!both.fits) return Value::unreadable(Fault::Overflow);
  return exact_number(both.b == -1 ? 0 : both.a % both.b, both.scale);
}

int compare_with_float(const Value& exact, const Value& real) {
  const double nearest = to_double(exact);
  if (std::isinf(real.real)) return real.real > 0 ? -1 : 1;
  if (exact.scale != 0) return order_of<double>(real.single ? static_cast<float>(nearest) : nearest, real.real);
  if (nearest != real.real || std::abs(nearest) > 1e38) return order_of(nearest, real.real);
  return order_of<Int128>(exact.exact, static_cast<Int128>(real.real));
}

/// Infinity less infinity is no number, and must not pass for a missing one.
Value computed(double number) {
  return std::isnan(number) ? Value::unreadable(Fault::Overflow) : Value::floating(number);
}

bool either_float(const Value& a, const Value& b) { return a.kind == Kind::Float || b.kind == Kind::Float; }

/// Takes a sign, if there is one. True for a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

/// Takes digits with at most one point. The scale of the result is not yet held to kMaxExponent.
Value take_digits(std::string_view& text) {
  Int128 digits = 0;
  int scale = 0;
  int zeros = 0;  // Held back, so that zeros at the end do not use up the 38 digits.
  bool any = false;
  for (bool in_fraction = false; !text.empty(); text.remove_prefix(1)) {
    if (text[0] == '.' && !in_fraction) {
      in_fraction = true;
      continue;
    }
    if (!is_digit(text[0])) break;
    any = true;
    scale += in_fraction ? 1 : 0;
    ++zeros;
    if (text[0] == '0') continue;
    if (!shift_within_digits(digits, zeros)) return Value::unreadable(Fault::Overflow);
    digits += text[0] - '0';
    zeros = 0;
  }
  if (!any) return Value::unreadable(Fault::NotANumber);
  Int128 with_zeros = digits;
  if (shift_within_digits(with_zeros, zeros)) return Value::decimal(with_zeros, scale);
  return Value::decimal(digits, scale - zeros);
}

/// The whole of a text such as `e-3`. 0 for no text.
std::optional<int> parse_exponent(std::string_view text) {
  if (text.empty()) return 0;
  if (text[0] != 'e' && text[0] != 'E') return std::nullopt;
  text.remove_prefix(1);
  const bool negative = take_sign(text);
  if (text.empty() || text.size() > 6 || !std::ranges::all_of(text, is_digit)) return std::nullopt;
  const int size = std::stoi(std::string(text));
  return negative ? -size : size;
}

double nearest_whole(double number) {
  const double size = std::abs(number);
  if (size >= kLeastWithExactHalf) return std::round(number);
  const double below = std::floor(size);
  return std::copysign(size >= (below + 0.5) * kShareOfHalf ? below + 1 : below, number);
}

}  // namespace

Value parse_number(std::string_view text) {
  text = trim(text);
  int64_t plain = 0;
  int plain_scale = 0;
  if (parse_plain_number(text, plain, plain_scale)) return exact_number(plain, plain_scale);

  const bool negative = take_sign(text);
  if (text.size() > size_t{kMaxExponent}) return Value::unreadable(Fault::NotANumber);
  const Value digits = take_digits(text);
  if (!digits.present()) return digits;
  const std::optional<int> exponent = parse_exponent(text);
  if (!exponent) return Value::unreadable(Fault::NotANumber);
  const int scale = digits.scale - *exponent;
  const Value number = exact_number(negative ? -digits.exact : Int128{digits.exact}, scale);
  return number.present() && scale < 0 ? normalise(number) : number;
}

Value normalise(Value exact) {
  Int128 digits = exact.exact;
  int scale = digits == 0 ? 0 : exact.scale;
  while (scale != 0 && digits % 10 == 0) {
    digits /= 10;
    --scale;
  }
  if (Int128 whole = digits; scale < 0 && shift(whole, -scale)) return Value::integer(whole);
  return Value::of(scale == 0 ? Kind::Integer : Kind::Decimal, digits, scale);
}

double to_double(const Value& number) {
  return number.kind == Kind::Float ? number.real : to_double(number.exact, number.scale);
}

double to_double_by_text(Int128 digits, int scale) {
  const std::string text = fmt::format("{}e{}", digits, -scale);
  double nearest = 0;
  fast_float::from_chars(text.data(), text.data() + text.size(), nearest);
  return nearest;
}

int compare_numbers(const Value& a, const Value& b) {
  if (a.kind == Kind::Float) return b.kind == Kind::Float ? order_of(a.real, b.real) : -compare_with_float(b, a);
  if (b.kind == Kind::Float) return compare_with_float(a, b);
  const Aligned both = align(a, b);
  if (both.fits) return order_of(both.a, both.b);
  // The one that outgrew 128 bits is the further from zero.
  return a.scale < b.scale ? order_of<Int128>(a.exact, 0) : order_of<Int128>(0, b.exact);
}

Value add_numbers(const Value& a, const Value& b) {
  if (either_float(a, b)) return computed(to_double(a) + to_double(b));
  return exactly(exact_sum, a, b);
}

Value multiply_numbers(const Value& a, const Value& b) {
  if (either_float(a, b)) return computed(to_double(a) * to_double(b));
  return exactly(exact_product, a, b);
}

Value negate_number(Value number) {
  if (number.kind == Kind::Float) return Value::floating(-number.real, number.single);
  return multiply_numbers(number, Value::integer(-1));
}

Value distance_between(const Value& a, const Value& b) {
  const bool ascending = compare_numbers(a, b) < 0;
  const Value lesser = negate_number(ascending ? a : b);
  return lesser.present() ? add_numbers(ascending ? b : a, lesser) : lesser;
}

Value divide_numbers(const Value& a, const Value& b) {
  const double divisor = to_double(b);
  if (divisor == 0) return Value::unreadable(Fault::ByZero);
  return computed(to_double(a) / divisor);
}

Value remainder_of(const Value& a, const Value& b) {
  if (to_double(b) == 0) return Value::unreadable(Fault::ByZero);
  if (either_float(a, b)) return computed(std::fmod(to_double(a), to_double(b)));
  return exactly(exact_remainder, a, b);
}

Value round_number(const Value& number, int places) {
  if (number.kind == Kind::Float) {
    const double factor = std::pow(10.0, places);
    const double rounded = nearest_whole(number.real * factor) / factor;
    return std::isfinite(rounded) ? Value::floating(rounded) : number;
  }
  const int dropped = number.scale - places;
  if (dropped <= 0) return number;
  if (dropped > kMaxDigits) return Value::integer(0);
  const Int128 unit = power_of_ten(dropped);
  const Int128 rest = number.exact % unit;
  Int128 digits = number.exact / unit;
  if (rest >= unit / 2) ++digits;
  if (rest <= -unit / 2) --digits;
  const Value rounded = exact_number(digits, places);
  return rounded.present() && places < 0 ? normalise(rounded) : rounded;
}

std::string number_to_text(const Value& number) {
  if (number.kind == Kind::Float) {
    return number.single ? fmt::to_string(static_cast<float>(number.real)) : fmt::to_string(number.real);
  }
  const Int128 digits = number.exact;
  if (number.scale == 0 && digits == static_cast<int64_t>(digits)) return fmt::to_string(static_cast<int64_t>(digits));
  if (number.scale < 0 || number.scale > 2 * kMaxDigits) return fmt::format("{}e{}", digits, -number.scale);
  std::string text = fmt::format("{:0{}}", digits, number.scale + (digits < 0 ? 2 : 1));
  if (number.scale > 0) text.insert(text.size() - number.scale, ".");
  return text;
}

}  // namespace sluice

#include "measure/statistics/compact_sum.h"

#include <algorithm>
#include <bit>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <limits>

#include "base/fail.h"

namespace sluice {
namespace {

using Unsigned128 = __uint128_t;
using Unsigned512 = boost::multiprecision::uint512_t;

/// A float's unit is this many bits smaller than it needs, so that most of the floats that follow fit it too.
constexpr int kSpareBits = 16;

int width_of(Unsigned128 number) {
  const auto upper = static_cast<uint64_t>(number >> 64);
  return upper != 0 ? 128 - std::countl_zero(upper) : 64 - std::countl_zero(static_cast<uint64_t>(number));
}
int width_of(const Unsigned512& number) { return number == 0 ? 0 : static_cast<int>(msb(number)) + 1; }

Unsigned128 wide_magnitude_of(Int128 number) { return number < 0 ? -static_cast<Unsigned128>(number) : number; }

Unsigned512 widened(const SquareTotal& total) {
  return (Unsigned512(Unsigned128{total.high}) << 128) | Unsigned128{total.low};
}

/// False if the product is not below 2^255.
bool multiply_by_square(SquareTotal& total, Unsigned128 factor) {
  const Unsigned512 product = widened(total) * factor * factor;
  if (width_of(product) > 255) return false;
  total = {static_cast<Unsigned128>(product & ~Unsigned128{0}), static_cast<Unsigned128>(product >> 128)};
  return true;
}

Unsigned128 power_of_five(int exponent) { return static_cast<Unsigned128>(power_of_ten(exponent)) >> exponent; }

/// The Float nearest to the quotient times 2^exponent. The type has room for the divisor times 2^(a Float's digits +
/// 3).
template <typename Float, typename Unsigned>
Float nearest_quotient(Unsigned dividend, Unsigned divisor, int exponent) {
  constexpr int kDigits = std::numeric_limits<Float>::digits;
  const int dividend_width = width_of(dividend);
  const int divisor_width = width_of(divisor);
  // Both are exact as Floats, so one division rounds correctly.
  if (std::max(dividend_width, divisor_width) <= std::min(kDigits, 64)) {
    const auto exactly = [](const Unsigned& number) { return static_cast<Float>(static_cast<uint64_t>(number)); };
    return std::ldexp(exactly(dividend) / exactly(divisor), exponent);
  }
  // Two bits or more are rounded away, and the last of them also says whether there was a remainder.
  const int shift = kDigits + 2 + divisor_width - dividend_width;
  if (shift >= 0) {
    dividend <<= shift;
  } else {
    divisor <<= -shift;
  }
  const Unsigned quotient = dividend / divisor;
  const Unsigned128 bits = static_cast<Unsigned128>(quotient) | (quotient * divisor != dividend ? 1 : 0);
  return std::ldexp(static_cast<Float>(bits), exponent - shift);
}

/// The float nearest to total / (count * factor) * 2^exponent.
Value float_quotient(Int128 total, uint64_t count, Unsigned128 factor, int exponent) {
  const Unsigned128 dividend = wide_magnitude_of(total);
  const double magnitude = width_of(Unsigned128{count}) + width_of(factor) <= 72
                               ? nearest_quotient<double>(dividend, count * factor, exponent)
                               : nearest_quotient<double, Unsigned512>(dividend, Unsigned512(factor) * count, exponent);
  return Value::floating(total < 0 ? -magnitude : magnitude);
}

/// Of digits / 10^scale and a divisor: exact if it ends, and else the nearest float. Empty if it ends, but is long.
std::optional<Value> decimal_quotient(Int128 digits, int scale, uint64_t divisor) {
  const int twos = std::countr_zero(divisor);
  int fives = 0;
  uint64_t rest = divisor >> twos;
  for (; rest % 5 == 0; rest /= 5) ++fives;
  if (rest != 1) {
    const Int128 share = digits / rest;
    if (share * rest != digits) return float_quotient(digits, divisor, power_of_five(scale), -scale);
    digits = share;
  }
  const int places = std::max(twos, fives);
  if (scale + places > kMaxDigits) return std::nullopt;
  const auto factor = static_cast<Int128>(power_of_five(places - fives) << (places - twos));
  if (__builtin_mul_overflow(digits, factor, &digits)) return std::nullopt;
  if (digits >= power_of_ten(kMaxDigits) || digits <= -power_of_ten(kMaxDigits)) return std::nullopt;
  return normalise(Value::decimal(digits, scale + places));
}

}  // namespace

template <ExactSum::Squares WithSquares>
bool CompactSum<WithSquares>::add(const Value& number) {
  CompactSum alone;
  if (number.kind != Kind::Float) {
    alone.base_ = Base::Ten;
    alone.exponent_ = static_cast<int16_t>(-number.scale);
    return alone.add_units(number.exact) && merge(alone);
  }
  const FloatParts parts(number.real);
  alone.base_ = Base::Two;
  alone.exponent_ = static_cast<int16_t>(parts.exponent - kSpareBits);
  return !parts.is_infinite() && alone.add_units(Int128{parts.digits} << kSpareBits) && merge(alone);
}

template <ExactSum::Squares WithSquares>
bool CompactSum<WithSquares>::merge(const CompactSum& other) {
  if (base_ == Base::Forwarded || other.base_ == Base::Forwarded) return false;
  if (other.base_ == Base::None) return true;
  if (base_ == Base::None) {
    *this = other;
    return true;
  }
  if (base_ != other.base_) return false;

  CompactSum ours = *this;
  CompactSum theirs = other;
  // Zero is zero in any unit.
  if (ours.is_zero()) ours.exponent_ = theirs.exponent_;
  if (theirs.is_zero()) theirs.exponent_ = ours.exponent_;
  const int exponent = std::min(ours.exponent_, theirs.exponent_);
  if (!ours.lower_exponent_to(exponent) || !theirs.lower_exponent_to(exponent)) return false;
  Int128 total = 0;
  if (__builtin_add_overflow(Int128{ours.total_}, Int128{theirs.total_}, &total)) return false;
  if constexpr (kHasSquares) {
    if (!ours.squares_.add(theirs.squares_)) return false;
  }
  ours.total_ = total;
  ours.count_ += theirs.count_;
  *this = ours;
  return true;
}

template <ExactSum::Squares WithSquares>
bool CompactSum<WithSquares>::lower_exponent_to(int exponent) {
  const int places = exponent_ - exponent;
  if (places == 0) return true;
  if (places > (base_ == Base::Ten ? kMaxDigits : 126)) return false;
  const Int128 factor = base_ == Base::Ten ? power_of_ten(places) : Int128{1} << places;
  Int128 total = 0;
  if (__builtin_mul_overflow(Int128{total_}, factor, &total)) return false;
  total_ = total;
  exponent_ = static_cast<int16_t>(exponent);
  if constexpr (kHasSquares) return multiply_by_square(squares_, factor);
  return true;
}

template <ExactSum::Squares WithSquares>
bool CompactSum<WithSquares>::is_zero() const {
  if constexpr (kHasSquares) return squares_.low == 0 && squares_.high == 0;
  return total_ == 0;
}

template <ExactSum::Squares WithSquares>
void CompactSum<WithSquares>::add_to(ExactSum& sum) const {
  if (count_ == 0) return;
  const int decimal = base_ == Base::Ten ? exponent_ : 0;
  const int binary = base_ == Base::Two ? exponent_ : 0;
  sum.add_count(count_, base_ == Base::Two);
  sum.add_to_sum(format("{}e{}", Int128{total_}, decimal), binary);
  if constexpr (kHasSquares) sum.add_to_squares(format("{}e{}", widened(squares_).str(), 2 * decimal), 2 * binary);
}

template <ExactSum::Squares WithSquares>
std::optional<Value> CompactSum<WithSquares>::divided_by(uint64_t divisor) const {
  if (count_ == 0) return Value{};
  if (base_ == Base::Two) return float_quotient(total_, divisor, 1, exponent_);
  if (exponent_ > 0 || exponent_ < -kMaxDigits) return std::nullopt;
  return decimal_quotient(total_, -exponent_, divisor);
}

template <ExactSum::Squares WithSquares>
std::optional<Value> CompactSum<WithSquares>::standard_deviation() const
  requires(WithSquares == ExactSum::Squares::Summed)
{
  if (count_ < 2) return Value{};
  if (base_ == Base::Ten && (exponent_ > 0 || exponent_ < -kMaxDigits)) return std::nullopt;
  // The variance is (count * squares - total^2) / (count * (count - 1)), in the square of the unit.
  const Unsigned128 total = wide_magnitude_of(total_);
  const Unsigned128 pairs = Unsigned128{count_} * (count_ - 1);
  const Unsigned128 fives = base_ == Base::Ten ? power_of_five(-exponent_) : 1;
  const bool is_small = squares_.high == 0 &&
                        width_of(Unsigned128{squares_.low}) + width_of(Unsigned128{count_}) <= 128 &&
                        width_of(pairs) + 2 * width_of(fives) + std::numeric_limits<long double>::digits + 3 <= 128;
  const long double variance =
      is_small ? nearest_quotient<long double, Unsigned128>(squares_.low * count_ - total * total,
                                                            pairs * fives * fives, 2 * exponent_)
               : nearest_quotient<long double, Unsigned512>(widened(squares_) * count_ - Unsigned512(total) * total,
                                                            Unsigned512(pairs) * fives * fives, 2 * exponent_);
  return Value::floating(static_cast<double>(std::sqrt(variance)));
}

template class CompactSum<ExactSum::Squares::Skipped>;
template class CompactSum<ExactSum::Squares::Summed>;

}  // namespace sluice

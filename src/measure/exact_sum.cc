#include "measure/exact_sum.h"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "base/assert.h"
#include "base/text.h"
#include "measure/float_parts.h"

namespace sluice {
namespace {

namespace mp = boost::multiprecision;
using Big = mp::number<mp::cpp_int_backend<>, mp::et_off>;
using Fraction = mp::number<mp::cpp_rational_backend, mp::et_off>;

/// A total that stays in 128 bits until it would overflow them.
struct Total {
  Int128 small = 0;
  Big big;

  void add(Int128 amount) {
    if (Int128 sum = 0; !__builtin_add_overflow(small, amount, &sum)) [[likely]] {
      small = sum;
    } else {
      big += amount;
    }
  }
  void merge(const Total& other) { big += other.whole(); }
  [[nodiscard]] Big whole() const { return big + small; }
};

/// The numbers that share one power of ten, or of two.
struct Bin {
  Total sum;
  Total squares;

  void add(int64_t digits, bool with_squares) {
    sum.add(digits);
    if (with_squares) squares.add(Int128{digits} * digits);
  }
  void merge(const Bin& other) {
    sum.merge(other.sum);
    squares.merge(other.squares);
  }
};

Fraction power(int base, int exponent) {
  const Big magnitude = mp::pow(Big(base), std::abs(exponent));
  return exponent < 0 ? Fraction(1, magnitude) : Fraction(magnitude);
}

/// Exactly, with no zeros at the end of its fraction, if that takes at most 38 digits. Else the nearest float.
Value to_value(const Fraction& number) {
  static const Big limit = mp::pow(Big(10), kMaxDigits);
  int scale = 0;
  for (Fraction shifted = number; mp::abs(mp::numerator(shifted)) < limit && scale < 2 * kMaxDigits;
       shifted *= 10, ++scale) {
    if (mp::denominator(shifted) == 1)
      return Value::of(scale == 0 ? Kind::Integer : Kind::Decimal, static_cast<Int128>(mp::numerator(shifted)), scale);
  }
  return Value::floating(static_cast<double>(number));
}

/// A decimal of any length, with an optional exponent, times a power of two.
Fraction parse_total(std::string_view decimal, int binary_exponent) {
  const size_t mark = std::min(decimal.find_first_of("eE"), decimal.size());
  int exponent = mark < decimal.size() ? std::stoi(std::string(decimal.substr(mark + 1))) : 0;
  Big digits;
  for (size_t at = 0; at < mark; ++at) {
    if (decimal[at] == '.') exponent -= static_cast<int>(mark - at - 1);
    if (is_digit(decimal[at])) digits = digits * 10 + (decimal[at] - '0');
  }
  return (decimal.starts_with('-') ? -digits : digits) * power(10, exponent) * power(2, binary_exponent);
}

}  // namespace

struct ExactSum::State {
  bool with_squares;
  uint64_t count = 0;
  std::map<int, Bin> by_scale;
  std::map<int, Bin> by_exponent;
  /// For batches of floats, and empty until one is met: a bin for every exponent, from the least.
  std::vector<Bin> by_every_exponent;
  bool met_floats = false;
  /// 0, an infinity, or NaN once both have been met.
  double infinite = 0;
  // What a database has summed.
  Fraction sum_elsewhere;
  Fraction squares_elsewhere;

  void add_floats(const double* numbers, const uint8_t* take, size_t size) {
    met_floats = true;
    by_every_exponent.resize(FloatParts::kExponents);
    for (size_t i = 0; i < size; ++i) {
      if (take[i] != 1) continue;
      const FloatParts parts(numbers[i]);
      if (parts.is_infinite()) infinite += numbers[i];
      by_every_exponent[parts.exponent - FloatParts::kLeastExponent].add(parts.digits, with_squares);
    }
  }

  void add_value(const Value& number) {
    if (number.kind == Kind::Float) {
      met_floats = true;
      const FloatParts parts(number.real);
      if (parts.is_infinite()) infinite += number.real;
      return by_exponent[parts.exponent].add(parts.digits, with_squares);
    }
    Bin& bin = by_scale[number.scale];
    const Int128 digits = number.exact;
    if (digits == static_cast<int64_t>(digits)) return bin.add(static_cast<int64_t>(digits), with_squares);
    bin.sum.add(digits);
    if (with_squares) bin.squares.big += Big(digits) * digits;
  }

  /// Adds up one total of every bin. It sums the numbers raised to `degree`.
  [[nodiscard]] Fraction across_bins(Total Bin::* total, int degree) const {
    Fraction sum;
    const auto add = [&](const Bin& bin, int base, int exponent) {
      if (const Big whole = (bin.*total).whole(); whole != 0) sum += whole * power(base, exponent * degree);
    };
    for (const auto& [scale, bin] : by_scale) add(bin, 10, -scale);
    for (const auto& [exponent, bin] : by_exponent) add(bin, 2, exponent);
    for (size_t i = 0; i < by_every_exponent.size(); ++i)
      add(by_every_exponent[i], 2, static_cast<int>(i) + FloatParts::kLeastExponent);
    return sum;
  }
  [[nodiscard]] Fraction sum() const { return across_bins(&Bin::sum, 1) + sum_elsewhere; }
  [[nodiscard]] Fraction squares() const { return across_bins(&Bin::squares, 2) + squares_elsewhere; }

  [[nodiscard]] Value divided_by(uint64_t divisor) const {
    if (count == 0) return {};
    if (infinite != 0) return Value::floating(infinite);
    const Fraction quotient = sum() / divisor;
    return met_floats ? Value::floating(static_cast<double>(quotient)) : to_value(quotient);
  }
};

ExactSum::ExactSum(Squares squares) : state_(std::make_unique<State>(squares == Squares::Summed)) {}
ExactSum::ExactSum(ExactSum&&) noexcept = default;
ExactSum::~ExactSum() = default;

void ExactSum::add(const Vector& numbers, const uint8_t* take, size_t count) {
  State& state = *state_;
  const size_t taken = count_bytes(take, count, 1);
  if (taken == 0) return;
  state.count += taken;
  const auto each = [&](auto add) {
    for (size_t i = 0; i < count; ++i) {
      if (take[i] == 1) add(i);
    }
  };
  if (numbers.layout == Layout::Integers) {
    Bin& bin = state.by_scale[numbers.type.scale];
    const int64_t* items = numbers.integers();
    Int128 sum = 0;
    each([&](size_t i) { sum += items[i]; });
    bin.sum.add(sum);
    if (state.with_squares) each([&](size_t i) { bin.squares.add(Int128{items[i]} * items[i]); });
  } else if (numbers.layout == Layout::Floats) {
    state.add_floats(numbers.floats(), take, count);
  } else {
    each([&](size_t i) { state.add_value(numbers.values()[i]); });
  }
}

void ExactSum::add(const Value& number) {
  ++state_->count;
  state_->add_value(number);
}

void ExactSum::add_copies(const Value& number, uint32_t copies) {
  SLUICE_ASSERT(is_exact(number.kind) && !state_->with_squares);
  state_->count += copies;
  state_->by_scale[number.scale].sum.big += Big(Int128{number.exact}) * copies;
}

void ExactSum::merge(const ExactSum& other) {
  const State& from = *other.state_;
  state_->count += from.count;
  state_->infinite += from.infinite;
  state_->sum_elsewhere += from.sum_elsewhere;
  state_->squares_elsewhere += from.squares_elsewhere;
  for (const auto& [scale, bin] : from.by_scale) state_->by_scale[scale].merge(bin);
  for (const auto& [exponent, bin] : from.by_exponent) state_->by_exponent[exponent].merge(bin);
  if (from.met_floats) state_->met_floats = true;
  std::vector<Bin>& bins = state_->by_every_exponent;
  bins.resize(std::max(bins.size(), from.by_every_exponent.size()));
  for (size_t i = 0; i < from.by_every_exponent.size(); ++i) bins[i].merge(from.by_every_exponent[i]);
}

void ExactSum::add_count(uint64_t count, bool of_floats) {
  state_->count += count;
  if (of_floats) state_->met_floats = true;
}

void ExactSum::add_to_sum(std::string_view decimal, int binary_exponent) {
  if (decimal.ends_with("Infinity")) return add_infinity(decimal.starts_with('-'));
  state_->sum_elsewhere += parse_total(decimal, binary_exponent);
}

void ExactSum::add_to_squares(std::string_view decimal, int binary_exponent) {
  if (decimal.ends_with("Infinity")) return add_infinity(false);
  state_->squares_elsewhere += parse_total(decimal, binary_exponent);
}

void ExactSum::add_infinity(bool negative) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  state_->infinite += negative ? -kInfinity : kInfinity;
}

Value ExactSum::sum() const { return state_->divided_by(1); }

Value ExactSum::mean() const { return state_->divided_by(state_->count); }

Value ExactSum::standard_deviation() const {
  SLUICE_ASSERT(state_->with_squares);
  const uint64_t count = state_->count;
  if (count < 2 || state_->infinite != 0) return {};
  const Fraction sum = state_->sum();
  const Fraction variance = (state_->squares() - sum * sum / count) / (count - 1);
  return Value::floating(static_cast<double>(std::sqrt(static_cast<long double>(variance))));
}

}  // namespace sluice

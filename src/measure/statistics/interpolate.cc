#include "measure/statistics/interpolate.h"

#include <cmath>

#include "base/assert.h"
#include "measure/exact_sum.h"
#include "value/number.h"

namespace sluice {
namespace {

constexpr int kWeightScale = 6;

Value between_exact(const Value& lower, const Value& upper, uint32_t weight) {
  const Value of_lower = multiply_numbers(lower, Value::decimal(kWholeQuantile - weight, kWeightScale));
  const Value of_upper = multiply_numbers(upper, Value::decimal(weight, kWeightScale));
  if (of_lower.present() && of_upper.present()) {
    const Value sum = add_numbers(of_lower, of_upper);
    const Int128 limit = power_of_ten(kMaxDigits);
    if (sum.present() && sum.exact < limit && sum.exact > -limit && sum.scale >= 0 && sum.scale <= kMaxDigits)
      return normalise(sum);
  }
  ExactSum weighted(ExactSum::Squares::Skipped);
  weighted.add_copies(lower, kWholeQuantile - weight);
  weighted.add_copies(upper, weight);
  return weighted.mean();
}

bool is_infinite(const Value& number) { return number.kind == Kind::Float && std::isinf(number.real); }

/// So that 0.1 and 0.2 have the same median in a text file and in a column of floats.
Value as_exact(const Value& number) {
  return number.kind == Kind::Float ? parse_number(number_to_text(number)) : number;
}

Value between_numbers(const Value& lower, const Value& upper, uint32_t weight) {
  if (is_exact(lower.kind) && is_exact(upper.kind)) return between_exact(lower, upper, weight);
  if (is_infinite(lower) || is_infinite(upper))
    return Value::floating((is_infinite(lower) ? lower.real : 0) + (is_infinite(upper) ? upper.real : 0));
  const double nearest = to_double(between_exact(as_exact(lower), as_exact(upper), weight)) + 0.0;
  const bool single = lower.single && upper.single;
  return Value::floating(single ? static_cast<float>(nearest) : nearest, single);
}

Value between_times(const Value& lower, const Value& upper, uint32_t weight) {
  const Int128 nanos = lower.exact + (upper.exact - lower.exact) * weight / kWholeQuantile;
  if (!is_moment(lower.kind)) return Value::of(lower.kind, nanos);
  const bool is_date = lower.kind == Kind::Date && upper.kind == Kind::Date && nanos % kNanosPerDay == 0;
  return Value::of(is_date ? Kind::Date : Kind::Timestamp, nanos);
}

}  // namespace

QuantileRanks ranks_of_quantile(uint64_t count, uint32_t quantile) {
  SLUICE_ASSERT(count > 0 && quantile <= kWholeQuantile);
  // In two parts, so that the product cannot overflow.
  const uint64_t last = count - 1;
  const uint64_t rest = last % kWholeQuantile * quantile;
  const uint64_t lower = last / kWholeQuantile * quantile + rest / kWholeQuantile;
  const auto weight = static_cast<uint32_t>(rest % kWholeQuantile);
  return {lower, weight == 0 ? lower : lower + 1, weight};
}

Value interpolate(const QuantileRanks& ranks, const Value& lower, const Value& upper) {
  if (!is_number(lower.kind)) return between_times(lower, upper, ranks.weight);
  if (ranks.weight != 0) return between_numbers(lower, upper, ranks.weight);
  return lower.kind == Kind::Float ? Value::floating(lower.real + 0.0, lower.single) : normalise(lower);
}

}  // namespace sluice

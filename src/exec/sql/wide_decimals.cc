#include "exec/sql/wide_decimals.h"

#include <algorithm>

#include "base/assert.h"
#include "base/fail.h"
#include "exec/sql/dialect.h"
#include "value/number.h"

namespace sluice {
namespace {

/// However wide a result is, Spark keeps this many digits after the point.
constexpr int kScaleAlwaysKept = 6;

/// A sign and 38 digits, with no point.
std::string spelled(const std::string& number, int scale) {
  const std::string fraction = scale > 0 ? "." + std::string(scale, '0') : "";
  return format("replace(to_char({}, 'S{}{}'), '.', '')", number, std::string(kMaxDigits - scale, '0'), fraction);
}

/// The whole number that has the digits of `number` when it is written at the scale `wanted`.
std::string unscaled(const std::string& number, int scale, int wanted) {
  return at_scale(format("concat({}, '{}')", spelled(number, scale), std::string(wanted - scale, '0')), 0);
}

std::string_view function_of(Op op) {
  if (op == Op::Add) return "try_add";
  if (op == Op::Subtract) return "try_subtract";
  if (op == Op::Multiply) return "try_multiply";
  unreachable();
}

}  // namespace

bool Digits::fit() const { return whole + scale <= kMaxDigits; }
Digits Digits::capped() const { return {std::min(whole, kMaxDigits - scale), scale}; }

Digits common_digits(Digits a, Digits b) { return {std::max(a.whole, b.whole), std::max(a.scale, b.scale)}; }

Digits result_digits(Op op, Digits a, Digits b) {
  if (op == Op::Multiply) return {a.whole + b.whole + 1, a.scale + b.scale};
  const Digits common = common_digits(a, b);
  return {op == Op::Modulo ? std::min(a.whole, b.whole) : common.whole + 1, common.scale};
}

std::string at_scale(const std::string& number, int scale) {
  return format("try_cast({} AS DECIMAL({}, {}))", number, kMaxDigits, scale);
}

std::string at_scale_or_fail(const std::string& number, int scale) {
  const std::string rescaled = at_scale(number, scale);
  return format("CASE WHEN {0} IS NULL AND {1} IS NOT NULL THEN raise_error('more than 38 digits') ELSE {0} END",
                rescaled, number);
}

std::string wide_arithmetic(Op op, const std::string& a, Digits of_a, const std::string& b, Digits of_b) {
  const int scale = result_digits(op, of_a, of_b).scale;
  if (scale > kMaxDigits) throw Untranslatable{"a product with more than 38 digits after the point"};
  if (scale <= kScaleAlwaysKept) return format("{}({}, {})", function_of(op), a, b);
  const bool aligns = op != Op::Multiply;
  const std::string whole = format("{}({}, {})", function_of(op), unscaled(a, of_a.scale, aligns ? scale : of_a.scale),
                                   unscaled(b, of_b.scale, aligns ? scale : of_b.scale));
  return at_scale(format("concat(CAST({} AS STRING), 'E-{}')", whole, scale), scale);
}

std::vector<SquareTerm> square_terms(const std::string& number, int scale) {
  constexpr int kLimbDigits = 13;
  constexpr int kLimbs = 3;
  // With a zero for its sign, the text is three limbs long. Limb 0 is the lowest.
  const auto limb = [&](int position) {
    return format("CAST(substring(translate({}, '+-', '00'), {}, {}) AS DECIMAL({}, 0))", spelled(number, scale),
                  (kLimbs - 1 - position) * kLimbDigits + 1, kLimbDigits, kLimbDigits);
  };
  std::vector<SquareTerm> terms;
  for (int i = 0; i < kLimbs; ++i) {
    for (int j = i; j < kLimbs; ++j)
      terms.push_back({format("{} * {}{}", limb(i), limb(j), i == j ? "" : " * 2"), (i + j) * kLimbDigits - 2 * scale});
  }
  return terms;
}

}  // namespace sluice

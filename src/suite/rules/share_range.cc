#include "suite/rules/share_range.h"

#include <algorithm>
#include <compare>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "expr/apply.h"
#include "suite/rules/share.h"
#include "value/number.h"

namespace sluice {
namespace {

std::string as_percentage(const Value& fraction) {
  return to_text(normalise(Value::decimal(fraction.exact, fraction.scale - 2))) + "%";
}

Range::Bound read_share(const Node& node, Op op) {
  const std::optional<Share> share = Share::parse(node.as_text());
  if (share && !share->exceeds_all()) return {op, as_percentage(share->fraction), share->fraction};
  std::string message =
      format("`{}` must be a share from 0 to 100%, such as 5% or 0.05, not {}", node.key, quote(node.text));
  const std::optional<Share> meant = Share::parse(node.text + "%");
  if (share && meant && !meant->exceeds_all()) message += format("; for a percentage, write {}", meant->text);
  if (!share && parse_number(node.text).scale > 18) message += "; round it to 18 decimals";
  node.fail(message);
}

/// Negative, zero or positive as the ratio is below, at or above the fraction.
int compare_with(Ratio ratio, const Value& fraction) {
  return Share{fraction}.compare(Value::integer(ratio.part), Value::integer(ratio.whole));
}

/// To so many decimals, with a half rounded up. It divides digit by digit, so that nothing overflows.
Value rounded(Ratio ratio, int decimals) {
  Int128 digits = ratio.part / ratio.whole;
  Int128 remainder = ratio.part % ratio.whole;
  for (int i = 0; i < decimals; ++i) {
    digits = digits * 10 + remainder * 10 / ratio.whole;
    remainder = remainder * 10 % ratio.whole;
  }
  if (remainder * 2 >= ratio.whole) ++digits;
  return Value::decimal(digits, decimals);
}

}  // namespace

ShareRange::ShareRange(const Node& arguments) : range_(Range::from(arguments, {}, read_share)) {}

bool ShareRange::holds(Ratio ratio) const {
  SLUICE_ASSERT(ratio.whole > 0);
  return std::ranges::all_of(
      range_.bounds, [&](const Range::Bound& bound) { return satisfies(bound.op, compare_with(ratio, bound.value)); });
}

Side ShareRange::side_of(Ratio ratio) const {
  const auto is_not_reached = [&](const Range::Bound& bound) {
    return bound.is_lower() && !satisfies(bound.op, compare_with(ratio, bound.value));
  };
  return std::ranges::any_of(range_.bounds, is_not_reached) ? Side::Below : Side::Above;
}

std::optional<double> ShareRange::distance_of(Ratio ratio) const {
  if (holds(ratio)) return std::nullopt;
  // As a float, the share may seem to hold.
  return range_.distance_of(Figure(ratio).value()).value_or(0);
}

std::string ShareRange::show(Ratio ratio) const {
  SLUICE_ASSERT(ratio.whole > 0 && ratio.part <= ratio.whole);
  std::vector<Value> landmarks = {Value::integer(0), Value::integer(1)};
  for (const Range::Bound& bound : range_.bounds) landmarks.push_back(bound.value);
  const auto is_faithful = [&](const Value& shown) {
    return std::ranges::all_of(landmarks, [&](const Value& landmark) {
      return (compare_numbers(shown, landmark) <=> 0) == (compare_with(ratio, landmark) <=> 0);
    });
  };
  // A tenth of a percent.
  int decimals = 3;
  while (decimals < kMaxDigits - 1 && !is_faithful(rounded(ratio, decimals))) ++decimals;
  return as_percentage(rounded(ratio, decimals));
}

}  // namespace sluice

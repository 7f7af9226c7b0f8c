#include "suite/rules/passing.h"

#include "value/convert.h"
#include "value/number.h"

namespace sluice {
namespace {

/// To the nearest whole number above it if `direction` is 1, or below it if that is -1.
Value rounded_towards(int direction, const Value& number) {
  if (!number.present()) return {};
  const Value nearest = round_number(number, 0);
  const bool went_the_other_way = compare_numbers(number, nearest) * direction > 0;
  return went_the_other_way ? add_numbers(nearest, Value::integer(direction)) : nearest;
}

/// The greater if `direction` is 1, or the lesser if it is -1.
Value further(int direction, const Value& a, const Value& b) {
  if (!a.present()) return b;
  if (!b.present()) return a;
  return compare(a, b, {}).value_or(0) * direction >= 0 ? a : b;
}

std::string text_of(const Value& limit) {
  if (!limit.present()) return "";
  return to_text(is_exact(limit.kind) ? normalise(limit) : limit);
}

}  // namespace

Passing Passing::around(const Value& middle, const Value& distance) {
  if (!middle.present() || !distance.present()) return {};
  return {add_numbers(middle, negate_number(distance)), add_numbers(middle, distance)};
}

Passing Passing::counts() const {
  const bool has_floor = lowest.present() && compare_numbers(lowest, Value::integer(0)) >= 0;
  return {has_floor ? rounded_towards(1, lowest) : Value(), rounded_towards(-1, highest)};
}

Passing Passing::within(const Passing& other) const {
  return {further(1, lowest, other.lowest), further(-1, highest, other.highest)};
}

Limits Passing::limits() const { return {text_of(lowest), text_of(highest)}; }

}  // namespace sluice

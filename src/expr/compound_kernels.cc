#include "expr/compound_kernels.h"

#include "expr/time_parts.h"
#include "value/convert.h"

namespace sluice {
namespace {

/// Calls `convert` with the wall-clock time of each present moment, in whole seconds. False if one is very far away.
template <typename Convert>
bool convert_moments(const Vector& moments, const Zone& zone, size_t count, int64_t* out, Convert convert) {
  constexpr int64_t kFarthest = int64_t{1} << 50;
  const bool are_dates = moments.type.kind == Kind::Date;
  const int64_t ticks_per_second = are_dates ? 1 : kNanosPerSecond / nanos_per_tick(moments.type);
  const bool is_shifted = !are_dates && !zone.is_utc();
  for (size_t i = 0; i < count; ++i) {
    out[i] = 0;
    if (moments.states != nullptr && moments.states[i] != kPresent) continue;
    const int64_t item = moments.integers()[i];
    int64_t seconds = item / ticks_per_second - (item % ticks_per_second < 0 ? 1 : 0);
    if (are_dates && __builtin_mul_overflow(item, 86'400, &seconds)) return false;
    if (seconds > kFarthest || seconds < -kFarthest) return false;
    if (is_shifted) seconds = static_cast<int64_t>(zone.to_wall(Int128{seconds} * kNanosPerSecond) / kNanosPerSecond);
    out[i] = convert(seconds);
  }
  return true;
}

template <typename T>
void pick_items(const Vector& a, const Vector& b, const uint8_t* first_wins, size_t count, VectorStore& out) {
  const auto state_at = [](const Vector& side, size_t i) { return side.states != nullptr ? side.states[i] : 0; };
  T* items = out.items<T>(count);
  uint8_t* states = out.states(count);
  for (size_t i = 0; i < count; ++i) {
    const Vector& winner = first_wins[i] == kTrue || state_at(b, i) == kMissing ? a : b;
    items[i] = static_cast<const T*>(winner.data)[i];
    states[i] = first_wins[i] == kUndecidable ? kUnreadable : state_at(winner, i);
  }
  out.vector = {a.type, a.layout, items, states};
}

}  // namespace

bool time_function_kernel(const Expr& expr, const Vector& arg, size_t count, VectorStore& out) {
  const Op op = expr.op;
  const bool takes_part = op == Op::Extract || op == Op::Year || op == Op::Month || op == Op::Day;
  if ((!takes_part && op != Op::DateTrunc) || arg.layout != Layout::Integers || !is_moment(arg.type.kind)) return false;
  const TimePart part = time_part_of(expr);
  if (part == TimePart::Epoch && arg.type.kind == Kind::Timestamp) {
    out.vector = {exact_type(arg.type.scale), Layout::Integers, arg.data, arg.states};
    return true;
  }
  const Zone& zone = expr.locale->zone;
  const bool has_fraction = part == TimePart::Second || part == TimePart::Epoch;
  if (takes_part ? has_fraction : !zone.is_utc()) return false;
  auto* items = out.items<int64_t>(count);
  out.vector = {{takes_part ? Kind::Integer : Kind::Timestamp}, Layout::Integers, items, arg.states};
  const auto convert = takes_part ? whole_part : start_of_unit;
  return convert_moments(arg, zone, count, items, [&](int64_t wall) { return convert(part, wall); });
}

bool pick_extremes(const Vector& a, const Vector& b, const uint8_t* first_wins, size_t count, VectorStore& out) {
  if (a.type != b.type || a.layout != b.layout) return false;
  if (a.layout == Layout::Integers) pick_items<int64_t>(a, b, first_wins, count, out);
  if (a.layout == Layout::Floats) pick_items<double>(a, b, first_wins, count, out);
  return a.layout == Layout::Integers || a.layout == Layout::Floats;
}

}  // namespace sluice

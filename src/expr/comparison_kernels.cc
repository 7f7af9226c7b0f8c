#include <bit>
#include <cstring>
#include <limits>
#include <optional>

#include "expr/comparison.h"
#include "expr/kernel_loops.h"
#include "expr/kernels.h"
#include "value/convert.h"

namespace sluice {
namespace {

// An item's rank is an integer that sorts as the item does. For an integer that is the item itself.

/// Turns the bits of a double into its rank, and back.
int64_t flip_if_negative(int64_t bits) { return bits ^ ((bits >> 63) & INT64_MAX); }

Value value_at_rank(const Vector& arg, Int128 rank) {
  const auto item = static_cast<int64_t>(rank);
  if (arg.layout == Layout::Integers) return value_of(item, arg.type);
  return Value::floating(std::bit_cast<double>(flip_if_negative(item)), arg.type.single);
}

/// The least rank whose order against the constant is at least `least_order`, or one past the greatest.
Int128 first_rank_with(int least_order, const Vector& arg, const Value& constant, const Locale& locale) {
  constexpr auto kRankOfInfinity = std::bit_cast<int64_t>(std::numeric_limits<double>::infinity());
  const Int128 greatest = arg.layout == Layout::Floats ? kRankOfInfinity : INT64_MAX;
  Int128 low = -greatest - 1;
  Int128 high = greatest + 1;
  while (low < high) {
    const Int128 middle = low + (high - low) / 2;
    if (*compare(value_at_rank(arg, middle), constant, locale) >= least_order) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/// Asks compare() where the constant lies among all possible items, so that no rule of comparison is repeated here.
std::optional<KernelMemory::Thresholds> find_thresholds(const Vector& arg, const Value& constant,
                                                        const Locale& locale) {
  const bool comparable = compare(value_at_rank(arg, 0), constant, locale).has_value();
  if (!comparable) return std::nullopt;
  return KernelMemory::Thresholds{arg.type, arg.layout, first_rank_with(0, arg, constant, locale),
                                  first_rank_with(1, arg, constant, locale)};
}

/// Which items pass: those below the other side, those equal to it, and those above it.
struct Passing {
  bool below;
  bool equal;
  bool above;
};

Passing passing_on_left(Op comparison) {
  return {satisfies(comparison, -1), satisfies(comparison, 0), satisfies(comparison, 1)};
}
Passing passing_on_right(Op comparison) {
  return {satisfies(comparison, 1), satisfies(comparison, 0), satisfies(comparison, -1)};
}

/// The ranks from `begin` up to but not including `end`, or all the others.
struct RankRange {
  Int128 begin;
  Int128 end;
  bool outside = false;
};

RankRange ranks_that_pass(Passing passing, const KernelMemory::Thresholds& thresholds) {
  if (passing.below && passing.above) return {thresholds.equal_from, thresholds.greater_from, true};
  if (passing.below) return {INT64_MIN, passing.equal ? thresholds.greater_from : thresholds.equal_from};
  if (passing.above) return {passing.equal ? thresholds.equal_from : thresholds.greater_from, Int128{INT64_MAX} + 1};
  return {thresholds.equal_from, thresholds.greater_from};
}

void test_ranks(const Vector& arg, const RankRange& range, size_t count, uint8_t* out) {
  if (range.begin >= range.end) {
    std::memset(out, range.outside ? kTrue : kFalse, count);
    return;
  }
  const auto from = static_cast<uint64_t>(range.begin);
  const auto span = static_cast<uint64_t>(range.end - 1 - range.begin);
  const auto passes = [from, span, outside = range.outside](int64_t rank) {
    // A rank before the range wraps around, so one comparison tests both ends.
    const bool inside = static_cast<uint64_t>(rank) - from <= span;
    return inside != outside;
  };
  if (arg.layout == Layout::Integers) {
    test_each(arg.integers(), count, out, passes);
  } else {
    test_each(arg.floats(), count, out,
              [passes](double item) { return passes(flip_if_negative(std::bit_cast<int64_t>(item))); });
  }
}

bool compare_texts_with_constant(Op op, const Vector& arg, const Value& constant, size_t count, uint8_t* out) {
  if (constant.kind != Kind::Text || !is_text(arg.type.kind) || !is_equality(op)) return false;
  test_each(arg.texts(), count, out, [text = constant.text(), wanted = op == Op::Equal](std::string_view item) {
    return (item == text) == wanted;
  });
  return true;
}

bool compare_items_with_constant(const Expr& expr, const Vector& arg, size_t count, KernelMemory& memory,
                                 uint8_t* out) {
  const bool constant_is_first = is_literal(expr.args[0]);
  const Value constant = expr.args[constant_is_first ? 0 : 1]->literal();
  if (!constant.present() || arg.layout == Layout::Values) return false;
  if (arg.layout == Layout::Texts) return compare_texts_with_constant(expr.op, arg, constant, count, out);
  std::optional<KernelMemory::Thresholds>& known = memory.thresholds;
  if (!known || known->type != arg.type || known->layout != arg.layout)
    known = find_thresholds(arg, constant, *expr.locale);
  if (!known) return false;
  const Passing passing = constant_is_first ? passing_on_right(expr.op) : passing_on_left(expr.op);
  test_ranks(arg, ranks_that_pass(passing, *known), count, out);
  return true;
}

template <typename T>
void compare_each(Op op, const T* __restrict a, const T* __restrict b, size_t count, uint8_t* __restrict out) {
  const Passing passing = passing_on_left(op);
  const uint8_t by_order[3] = {passing.below, passing.equal, passing.above};
  for (size_t i = 0; i < count; ++i) {
    const int order = (a[i] > b[i] ? 1 : 0) - (a[i] < b[i] ? 1 : 0);
    out[i] = by_order[order + 1];
  }
}

}  // namespace

bool compare_with_constant(const Expr& expr, const Vector& arg, size_t count, KernelMemory& memory, uint8_t* out) {
  if (!compare_items_with_constant(expr, arg, count, memory, out)) return false;
  overlay_states(arg.states, count, out);
  return true;
}

bool compare_vectors(Op op, const Vector& a, const Vector& b, size_t count, uint8_t* out) {
  if (a.layout != b.layout || a.type.kind != b.type.kind || a.type.scale != b.type.scale) return false;
  if (a.layout == Layout::Integers) {
    compare_each(op, a.integers(), b.integers(), count, out);
  } else if (a.layout == Layout::Floats) {
    compare_each(op, a.floats(), b.floats(), count, out);
  } else if (a.layout == Layout::Texts && a.type.kind == Kind::Text) {
    compare_each(op, a.texts(), b.texts(), count, out);
  } else {
    return false;
  }
  overlay_states(a.states, count, out);
  overlay_states(b.states, count, out);
  return true;
}

}  // namespace sluice

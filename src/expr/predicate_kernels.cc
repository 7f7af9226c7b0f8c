#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <limits>

#include "base/text.h"
#include "base/vectorised.h"
#include "expr/apply.h"
#include "expr/kernels.h"
#include "expr/value_set.h"
#include "value/convert.h"

namespace sluice {
namespace {

void overlay_states(const uint8_t* __restrict states, size_t count, uint8_t* __restrict out) {
  if (states == nullptr) return;
  for (size_t i = 0; i < count; ++i) out[i] = std::max<uint8_t>(out[i], states[i] + (states[i] != 0 ? 1 : 0));
}

template <typename T, typename Test>
SLUICE_VECTORISED void test_each(const T* __restrict items, size_t count, uint8_t* __restrict out, Test test) {
  for (size_t i = 0; i < count; ++i) out[i] = test(items[i]);
}

/// Doubles in order map to integers in order, and back.
int64_t flip_if_negative(int64_t bits) { return bits ^ ((bits >> 63) & INT64_MAX); }
double double_at(Int128 rank) { return std::bit_cast<double>(flip_if_negative(static_cast<int64_t>(rank))); }

/// Asks compare() where the constant lies among all possible items, so that no rule of comparison is repeated here.
std::optional<KernelMemory::Thresholds> find_thresholds(const Vector& arg, const Value& constant,
                                                        const Locale& locale) {
  const bool floats = arg.layout == Layout::Floats;
  const auto order_at = [&](Int128 rank) {
    return compare(
        floats ? Value::floating(double_at(rank), arg.type.single) : value_of(static_cast<int64_t>(rank), arg.type),
        constant, locale);
  };
  if (!order_at(0)) return std::nullopt;
  const Int128 top = floats ? std::bit_cast<int64_t>(std::numeric_limits<double>::infinity()) : INT64_MAX;
  const auto first_with = [&](int least_order) {
    Int128 low = -top - 1;
    for (Int128 high = top + 1; low < high;) {
      const Int128 middle = low + (high - low) / 2;
      if (*order_at(middle) >= least_order) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  };
  return KernelMemory::Thresholds{arg.type, arg.layout, first_with(0), first_with(1)};
}

bool compare_with_constant(const Expr& expr, const Vector& arg, size_t count, KernelMemory& memory, uint8_t* out) {
  const int direction = expr.args[0]->op == Op::Literal ? -1 : 1;
  const Value constant = expr.args[direction < 0 ? 0 : 1]->literal();
  if (!constant.present() || arg.layout == Layout::Values) return false;
  const bool below = satisfies(expr.op, -direction);
  const bool equal = satisfies(expr.op, 0);
  const bool above = satisfies(expr.op, direction);
  if (arg.layout == Layout::Texts) {
    if (constant.kind != Kind::Text || !is_text(arg.type.kind) || below != above) return false;
    test_each(arg.texts(), count, out,
              [text = constant.text(), equal](std::string_view item) { return (item == text) == equal; });
    return true;
  }
  auto& known = memory.thresholds;
  if (!known || known->type != arg.type || known->layout != arg.layout)
    known = find_thresholds(arg, constant, *expr.locale);
  if (!known) return false;
  // The items that pass lie in one range, or for `<>` outside it.
  const bool outside = below && above;
  const Int128 low = outside || (equal && !below) ? known->equal_from : below ? Int128{INT64_MIN} : known->greater_from;
  const Int128 high = (outside || (equal && !above) ? known->greater_from
                       : above                      ? Int128{INT64_MAX} + 1
                                                    : known->equal_from) -
                      1;
  if (low > high) {
    std::memset(out, outside ? kTrue : kFalse, count);
    return true;
  }
  const auto inside = [from = static_cast<uint64_t>(low), span = static_cast<uint64_t>(high - low),
                       outside](int64_t item) { return (static_cast<uint64_t>(item) - from <= span) != outside; };
  if (arg.layout == Layout::Integers) {
    test_each(arg.integers(), count, out, inside);
  } else {
    test_each(arg.floats(), count, out,
              [&](double item) { return inside(flip_if_negative(std::bit_cast<int64_t>(item))); });
  }
  return true;
}

bool test_texts(const Expr& expr, const std::string_view* texts, size_t count, KernelMemory& memory, uint8_t* out) {
  if (is_pattern(expr.op)) {
    if (!memory.pattern) memory.pattern = std::make_unique<Pattern>(*expr.pattern);
    memory.pattern->match_all(texts, count, out);
  } else if (expr.op == Op::In) {
    expr.set->contains_all(texts, count, out);
  } else if (expr.op == Op::IsBlank) {
    test_each(texts, count, out, [](std::string_view text) {
      return text.empty() || (text[0] <= ' ' || text[0] > '~' ? trim_unicode(text).empty() : false);
    });
  } else {
    return false;
  }
  return true;
}

template <typename T>
void compare_each(Op op, const T* __restrict a, const T* __restrict b, size_t count, uint8_t* __restrict out) {
  const uint8_t results[3] = {satisfies(op, -1), satisfies(op, 0), satisfies(op, 1)};
  for (size_t i = 0; i < count; ++i) out[i] = results[1 + (a[i] > b[i] ? 1 : 0) - (a[i] < b[i] ? 1 : 0)];
}

}  // namespace

bool unary_predicate(const Expr& expr, const Vector& arg, size_t count, KernelMemory& memory, uint8_t* out) {
  const bool texts = arg.layout == Layout::Texts && is_text(arg.type.kind);
  if (expr.op == Op::IsMissing || expr.op == Op::IsReadable) {
    if (arg.states == nullptr) {
      std::memset(out, expr.op == Op::IsMissing ? kFalse : kTrue, count);
    } else if (expr.op == Op::IsMissing) {
      test_each(arg.states, count, out,
                [](uint8_t state) { return state == kUnreadable ? uint8_t{kUndecidable} : state; });
    } else {
      test_each(arg.states, count, out, [](uint8_t state) { return state == kUnreadable ? kFalse : state + 1; });
    }
    return true;
  }
  if (expr.op == Op::IsEmpty && arg.layout == Layout::Values) {
    test_each(arg.values(), count, out, [](const Value& value) { return is_text(value.kind) && value.text().empty(); });
    return true;
  }
  if (expr.op == Op::IsEmpty && !texts) {
    std::memset(out, kFalse, count);
    return true;
  }
  if (expr.op == Op::IsEmpty) {
    test_each(arg.texts(), count, out, [](std::string_view text) { return text.empty(); });
    if (const uint8_t* __restrict states = arg.states) {
      for (size_t i = 0; i < count; ++i) out[i] &= states[i] == kPresent ? 1 : 0;
    }
    return true;
  }
  if (expr.op == Op::In && arg.layout == Layout::Integers) {
    test_each(arg.integers(), count, out, [&](int64_t item) { return expr.set->contains(value_of(item, arg.type)); });
  } else if (is_comparison(expr.op) ? !compare_with_constant(expr, arg, count, memory, out)
                                    : !texts || !test_texts(expr, arg.texts(), count, memory, out)) {
    return false;
  }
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

void connect_truths(Op op, const uint8_t* __restrict next, size_t count, uint8_t* __restrict out) {
  const uint8_t decisive = op == Op::Or ? kTrue : kFalse;
  for (size_t i = 0; i < count; ++i) {
    const uint8_t greater = std::max(out[i], next[i]);
    out[i] = (static_cast<int>(out[i] == decisive) | static_cast<int>(next[i] == decisive)) != 0 ? decisive : greater;
  }
}

}  // namespace sluice

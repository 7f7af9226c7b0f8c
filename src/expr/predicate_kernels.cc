#include <cstring>

#include "base/text.h"
#include "expr/kernel_loops.h"
#include "expr/kernels.h"
#include "expr/value_set.h"

namespace sluice {
namespace {

void test_missing(const uint8_t* states, size_t count, uint8_t* out) {
  if (states == nullptr) {
    std::memset(out, kFalse, count);
    return;
  }
  test_each(states, count, out, [](uint8_t state) -> uint8_t {
    const uint8_t is_missing = state == kMissing ? kTrue : kFalse;
    return state == kUnreadable ? uint8_t{kUndecidable} : is_missing;
  });
}

void test_readable(const uint8_t* states, size_t count, uint8_t* out) {
  if (states == nullptr) {
    std::memset(out, kTrue, count);
    return;
  }
  test_each(states, count, out, [](uint8_t state) -> uint8_t {
    const uint8_t is_readable = state == kPresent ? kTrue : kFalse;
    return state == kMissing ? uint8_t{kUnknown} : is_readable;
  });
}

void test_empty(const Vector& arg, size_t count, uint8_t* out) {
  if (arg.layout == Layout::Values) {
    test_each(arg.values(), count, out, [](const Value& value) { return is_text(value.kind) && value.text().empty(); });
    return;
  }
  if (!holds_texts(arg)) {
    std::memset(out, kFalse, count);
    return;
  }
  test_each(arg.texts(), count, out, [](std::string_view text) { return text.empty(); });
  const uint8_t* __restrict states = arg.states;
  if (states == nullptr) return;
  for (size_t i = 0; i < count; ++i) out[i] &= states[i] == kPresent ? 1 : 0;
}

bool is_blank(std::string_view text) {
  if (text.empty()) return true;
  const bool starts_with_visible_ascii = text[0] > ' ' && text[0] <= '~';
  return !starts_with_visible_ascii && trim_unicode(text).empty();
}

/// Tests each item, whatever its row's state.
bool test_items(const Expr& expr, const Vector& arg, size_t count, KernelMemory& memory, uint8_t* out) {
  if (expr.op == Op::In && arg.layout == Layout::Integers) {
    test_each(arg.integers(), count, out, [&](int64_t item) { return expr.set->contains(value_of(item, arg.type)); });
    return true;
  }
  if (!holds_texts(arg)) return false;
  if (is_pattern(expr.op)) {
    if (!memory.pattern) memory.pattern = std::make_unique<Pattern>(*expr.pattern);
    memory.pattern->match_all(arg.texts(), count, out);
  } else if (expr.op == Op::In) {
    expr.set->contains_all(arg.texts(), count, out);
  } else if (expr.op == Op::IsBlank) {
    test_each(arg.texts(), count, out, [](std::string_view text) { return is_blank(text); });
  } else {
    return false;
  }
  return true;
}

}  // namespace

bool unary_predicate(const Expr& expr, const Vector& arg, size_t count, KernelMemory& memory, uint8_t* out) {
  if (expr.op == Op::IsMissing) {
    test_missing(arg.states, count, out);
  } else if (expr.op == Op::IsReadable) {
    test_readable(arg.states, count, out);
  } else if (expr.op == Op::IsEmpty) {
    test_empty(arg, count, out);
  } else {
    if (!test_items(expr, arg, count, memory, out)) return false;
    overlay_states(arg.states, count, out);
  }
  return true;
}

void negate_truths(const uint8_t* __restrict truths, size_t count, uint8_t* __restrict out) {
  for (size_t i = 0; i < count; ++i) out[i] = truths[i] ^ (is_decided(truths[i]) ? 1 : 0);
}

void connect_truths(Op op, const uint8_t* __restrict next, size_t count, uint8_t* __restrict out) {
  const uint8_t decisive = op == Op::Or ? kTrue : kFalse;
  for (size_t i = 0; i < count; ++i) {
    const uint8_t otherwise = graver_of(out[i], next[i]);
    // `||` would be a branch, which keeps the loop from being vectorised.
    const int either_decides = static_cast<int>(out[i] == decisive) | static_cast<int>(next[i] == decisive);
    out[i] = either_decides != 0 ? decisive : otherwise;
  }
}

}  // namespace sluice

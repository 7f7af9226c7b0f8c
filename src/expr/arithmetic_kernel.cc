#include <algorithm>
#include <cmath>

#include "base/assert.h"
#include "expr/kernels.h"

namespace sluice {
namespace {

/// One side of an arithmetic operator, as doubles or as 64-bit digits.
struct Operand {
  Operand(const Expr& expr, const Vector* values) : vector(values), constant(expr.literal()) {}

  [[nodiscard]] Kind kind() const { return vector != nullptr ? vector->type.kind : constant.kind; }
  [[nodiscard]] int scale() const { return vector != nullptr ? vector->type.scale : constant.scale; }
  [[nodiscard]] bool usable() const {
    if (!is_number(kind()) || !is_narrow_scale(scale())) return false;
    if (vector != nullptr) return vector->layout != Layout::Values;
    return kind() == Kind::Float || constant.exact == static_cast<int64_t>(constant.exact);
  }
  [[nodiscard]] int64_t digits(size_t i) const {
    return vector != nullptr ? vector->integers()[i] : static_cast<int64_t>(constant.exact);
  }
  [[nodiscard]] double real(size_t i) const {
    if (vector == nullptr) return nearest;
    return vector->layout == Layout::Floats ? vector->floats()[i] : to_double(digits(i), vector->type.scale);
  }

  const Vector* vector;
  Value constant;
  double nearest = is_number(constant.kind) ? to_double(constant) : 0;
};

double float_result(Op op, double x, double y) {
  if (op == Op::Add) return x + y;
  if (op == Op::Subtract) return x - y;
  return op == Op::Multiply ? x * y : x / y;
}

void float_arithmetic(Op op, const Operand& a, const Operand& b, size_t count, uint8_t* states, double* items) {
  for (size_t i = 0; i < count; ++i) {
    const double x = a.real(i);
    const double y = b.real(i);
    items[i] = float_result(op, x, y);
    const bool has_no_result = std::isnan(items[i]) || (op == Op::Divide && y == 0);
    if (states[i] == kPresent && has_no_result) states[i] = kUnreadable;
  }
}

/// False if any overflows.
bool exact_products(const Operand& a, const Operand& b, size_t count, int64_t* items) {
  bool overflow = false;
  for (size_t i = 0; i < count; ++i) overflow |= __builtin_mul_overflow(a.digits(i), b.digits(i), &items[i]);
  return !overflow;
}

/// Sums or differences at `scale`. False if any overflows.
bool exact_sums(Op op, const Operand& a, const Operand& b, int scale, size_t count, int64_t* items) {
  const int sign = op == Op::Subtract ? -1 : 1;
  const auto a_factor = static_cast<int64_t>(power_of_ten(scale - a.scale()));
  const auto b_factor = static_cast<int64_t>(power_of_ten(scale - b.scale())) * sign;
  bool overflow = false;
  for (size_t i = 0; i < count; ++i) {
    int64_t x = 0;
    int64_t y = 0;
    overflow |= __builtin_mul_overflow(a.digits(i), a_factor, &x);
    overflow |= __builtin_mul_overflow(b.digits(i), b_factor, &y);
    overflow |= __builtin_add_overflow(x, y, &items[i]);
  }
  return !overflow;
}

uint8_t* states_of_both(const Vector* a, const Vector* b, size_t count, VectorStore& out) {
  SLUICE_ASSERT(a != nullptr || b != nullptr);
  uint8_t* states = out.copy_states(a != nullptr ? *a : *b, count);
  if (b == nullptr || b->states == nullptr) return states;
  const uint8_t* others = b->states;
  for (size_t i = 0; i < count; ++i) states[i] = graver_of(states[i], others[i]);
  return states;
}

}  // namespace

bool arithmetic(const Expr& expr, const Vector* a, const Vector* b, size_t count, VectorStore& out) {
  const Op op = expr.op;
  const bool has_kernel = op == Op::Add || op == Op::Subtract || op == Op::Multiply || op == Op::Divide;
  const Operand left(*expr.args[0], a);
  const Operand right(*expr.args[1], b);
  if (!has_kernel || !left.usable() || !right.usable()) return false;
  uint8_t* states = states_of_both(a, b, count, out);
  if (op == Op::Divide || left.kind() == Kind::Float || right.kind() == Kind::Float) {
    auto* items = out.items<double>(count);
    out.vector = {{Kind::Float}, Layout::Floats, items, states};
    float_arithmetic(op, left, right, count, states, items);
    return true;
  }
  const int scale = op == Op::Multiply ? left.scale() + right.scale() : std::max(left.scale(), right.scale());
  auto* items = out.items<int64_t>(count);
  out.vector = {exact_type(scale), Layout::Integers, items, states};
  return op == Op::Multiply ? exact_products(left, right, count, items)
                            : exact_sums(op, left, right, scale, count, items);
}

}  // namespace sluice

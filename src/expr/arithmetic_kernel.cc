#include <algorithm>
#include <cmath>

#include "expr/kernels.h"

namespace sluice {
namespace {

/// One side of an arithmetic operator, as doubles or as 64-bit digits.
struct Operand {
  Operand(const Expr& expr, const Vector* values) : vector(values), constant(expr.literal()) {}

  [[nodiscard]] Kind kind() const { return vector != nullptr ? vector->type.kind : constant.kind; }
  [[nodiscard]] int scale() const { return vector != nullptr ? vector->type.scale : constant.scale; }
  [[nodiscard]] bool usable() const {
    if (!is_number(kind()) || scale() < 0 || scale() > 18) return false;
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

bool float_arithmetic(Op op, const Operand& a, const Operand& b, size_t count, uint8_t* states, double* items) {
  for (size_t i = 0; i < count; ++i) {
    const double x = a.real(i);
    const double y = b.real(i);
    items[i] = op == Op::Add ? x + y : op == Op::Subtract ? x - y : op == Op::Multiply ? x * y : x / y;
    if (states[i] == kPresent && (std::isnan(items[i]) || (op == Op::Divide && y == 0))) states[i] = kUnreadable;
  }
  return true;
}

bool exact_arithmetic(Op op, const Operand& a, const Operand& b, int scale, size_t count, int64_t* items) {
  const auto a_factor = static_cast<int64_t>(op == Op::Multiply ? 1 : power_of_ten(scale - a.scale()));
  const auto b_factor =
      static_cast<int64_t>(op == Op::Multiply ? 1 : power_of_ten(scale - b.scale())) * (op == Op::Subtract ? -1 : 1);
  bool overflow = false;
  for (size_t i = 0; i < count; ++i) {
    int64_t x = 0;
    int64_t y = 0;
    overflow |= __builtin_mul_overflow(a.digits(i), a_factor, &x);
    overflow |= __builtin_mul_overflow(b.digits(i), b_factor, &y);
    overflow |= op == Op::Multiply ? __builtin_mul_overflow(x, y, &items[i]) : __builtin_add_overflow(x, y, &items[i]);
  }
  return !overflow;
}

}  // namespace

bool arithmetic(const Expr& expr, const Vector* a, const Vector* b, size_t count, VectorStore& out) {
  const Operand left(*expr.args[0], a);
  const Operand right(*expr.args[1], b);
  if (!left.usable() || !right.usable()) return false;
  uint8_t* states = out.copy_states(a != nullptr ? *a : *b, count);
  if (b != nullptr && b->states != nullptr)
    std::transform(states, states + count, b->states, states, [](uint8_t x, uint8_t y) { return std::max(x, y); });
  if (expr.op == Op::Divide || left.kind() == Kind::Float || right.kind() == Kind::Float) {
    out.vector = {{Kind::Float}, Layout::Floats, out.items<double>(count), states};
    return float_arithmetic(expr.op, left, right, count, states, out.items<double>(count));
  }
  const int scale = expr.op == Op::Multiply ? left.scale() + right.scale() : std::max(left.scale(), right.scale());
  out.vector = {{scale > 0 ? Kind::Decimal : Kind::Integer, static_cast<int16_t>(scale)},
                Layout::Integers,
                out.items<int64_t>(count),
                states};
  return exact_arithmetic(expr.op, left, right, scale, count, out.items<int64_t>(count));
}

}  // namespace sluice

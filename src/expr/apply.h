// What each operator means, for one row.
#pragma once

#include <span>

#include "base/buffer.h"
#include "expr/comparison.h"
#include "expr/expr.h"

namespace sluice {

/// The result of a bound operator, other than Column, on its arguments' values. In and EachElement need only
/// their first.
Value apply(const Expr& expr, std::span<const Value> args, Arena& arena);

/// A stored value as its Column node sees it, after `null_values` and `trim`.
Value apply_cell_rules(const Expr& column, const Value& stored);

/// The Truth of a predicate's value.
uint8_t truth_of(const Value& value);

/// The arguments whose values apply() needs.
inline std::span<const ExprPtr> operands(const Expr& expr) {
  return std::span(expr.args).first(expr.op == Op::In || expr.op == Op::EachElement ? 1 : expr.args.size());
}

}  // namespace sluice

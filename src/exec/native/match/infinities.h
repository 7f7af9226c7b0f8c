// No rule reads `inf` as a number, but it is how a text file holds an infinite float, which a copy of it must equal.
#pragma once

#include <optional>

#include "expr/evaluator.h"

namespace sluice {

/// The float, if the value is a text that spells an infinite one.
std::optional<Value> infinity_spelled_by(const Value& value);

/// Evaluator::values(), with infinite floats where the expression reads such texts as floats. It lasts as long as the
/// batch and `store`.
const Vector& values_with_infinities(const Expr& expr, Evaluator& evaluator, size_t count, VectorStore& store);

}  // namespace sluice

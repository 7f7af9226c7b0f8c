// When an exact number and a float are one value. That the first rounds to the second is not enough.
#pragma once

#include <optional>

#include "value/value.h"

namespace sluice {

/// Whether the float has kept every digit of a typed number: it is that whole number, or prints as that fraction.
bool float_keeps(const Value& real, const Value& exact);

/// For a number in a text, which may be a copy of the float: whether that prints so, to as many digits as it has.
bool float_prints_as(const Value& real, const Value& exact);

/// How far apart two numbers are. Past 2^53, a float does not make the other lose its last digits.
Value gap_between_cells(const Value& a, const Value& b);

/// The float, if the value is a text that spells an infinite one. No rule reads `inf` as a number, but it is how a text
/// file holds one.
std::optional<Value> infinity_spelled_by(const Value& value);

}  // namespace sluice

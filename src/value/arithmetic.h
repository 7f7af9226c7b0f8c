// Sums and differences of numbers, moments and durations.
#pragma once

#include "value/time.h"
#include "value/value.h"

namespace sluice {

// For present values. Unreadable if their kinds do not go together, or the result does not fit.
Value add_values(const Value& a, const Value& b, const Zone& zone);
Value subtract_values(const Value& a, const Value& b, const Zone& zone);
Value negate_value(const Value& value);
Value absolute_value(const Value& value);

}  // namespace sluice

// What a comparison means, for one row.
#pragma once

#include "expr/expr.h"

namespace sluice {

/// Whether an order (negative, zero or positive) satisfies a comparison.
bool satisfies(Op comparison, int order);

/// Two present values by compare(): a Boolean, or Unreadable if they cannot be compared.
Value are_equal(const Value& a, const Value& b, const Locale& locale);

/// The result of a bound comparison on present values, which also depends on where they come from.
Value apply_comparison(const Expr& comparison, const Value& a, const Value& b);

}  // namespace sluice

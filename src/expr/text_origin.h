// `lower`, `substring` and `||` give text, but they do not declare it: what they make of a cell may be a number still.
#pragma once

#include "expr/expr.h"

namespace sluice {

/// The kind of a bound value. For text that is made from values of no declared type it is theirs: Cell or Any.
Kind original_kind(const Expr& value);

/// Whether a bound value is text that sorts by code point, whatever it spells.
inline bool is_declared_text(const Expr& value) { return original_kind(value) == Kind::Text; }

}  // namespace sluice

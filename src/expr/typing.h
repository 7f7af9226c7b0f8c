// What the binder knows of kinds: which go together, and what they make.
#pragma once

#include <string>

#include "expr/expr.h"

namespace sluice {

inline Kind kind_of(const ExprPtr& expr) { return expr->type.kind; }

/// Whether its values' kind is known only row by row.
inline bool is_open(Kind kind) { return is_text(kind) || kind == Kind::Any || kind == Kind::Missing; }

/// Whether no source or suite has said what its texts are.
inline bool is_untyped(Kind kind) { return kind == Kind::Cell || kind == Kind::Any; }

/// The kind of a sum, product or remainder of two numbers.
Kind arithmetic_kind(Kind a, Kind b);

/// The kind of an Add or a Subtract. Throws Error if the two do not go together.
Kind sum_kind(Op op, const ExprPtr& left, const ExprPtr& right);

/// The kind of a choice between values of two kinds.
Kind common_kind(Kind a, Kind b);

/// A bound value as an error message names it.
std::string describe_value(const ExprPtr& expr);

}  // namespace sluice

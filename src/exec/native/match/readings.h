// A column is read as the type of its counterpart, but only in the cells where that hides no difference.
#pragma once

#include <string_view>

#include "expr/evaluator.h"

namespace sluice {

/// Whether it would lose something by being taken for a number of that kind, as `007` would.
bool is_code_beside(std::string_view text, Kind number);

/// The only texts that stand for a boolean in a source that could have held one.
bool is_true_or_false(std::string_view text);

/// Evaluator::values() of an expression that reads a column as the type of `partner`, but with the cell itself where
/// that would lose something. It lasts as long as the batch and `store`.
const Vector& read_without_loss(const Expr& reading, const Expr& partner, Evaluator& evaluator, size_t count,
                                VectorStore& store);

/// As type_keys(), but a boolean is no number, and neither is a text if both sources tell the two apart.
const Vector& type_keys_without_loss(const Vector& values, size_t count, const Expr& key, const Expr& partner,
                                     VectorStore& store);

}  // namespace sluice

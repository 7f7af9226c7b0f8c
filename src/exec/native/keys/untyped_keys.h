// References between columns that have no one type: from JSON or SQLite to each other, or to or from a text file.
#pragma once

#include <cstddef>

#include "expr/kernels.h"

namespace sluice {

/// Which cells of a text file stand for a number. Text in JSON or SQLite is always read the first way.
enum class Spellings {
  Plain,  ///< Only those that spell it as Sluice does, so that different texts stay different keys.
  Any,    ///< `3.0` and `003` too, and the words for true and false.
};

/// Whether two bound keys that meet are left to be typed value by value.
bool are_untyped(const Expr& key, const Expr& partner);

/// The values of `key` in a form in which they equal those of `partner`. It lasts as long as `values` and `store`.
const Vector& type_keys(const Vector& values, size_t count, const Expr& key, const Expr& partner, Spellings spellings,
                        VectorStore& store);

/// Whether any of the values is a text that Spellings::Any would not leave as text if it were a cell of `partner`.
bool holds_number_as_text(const Vector& values, size_t count, const Expr& partner);

}  // namespace sluice

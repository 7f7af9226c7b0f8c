// Comparisons between numbers of different types, where a database would first round one of them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "exec/sql/dialect.h"
#include "exec/sql/wide_decimals.h"
#include "value/value.h"

namespace sluice {

struct SqlNumber {
  std::string sql;
  Kind kind = Kind::Missing;
  /// As Type::single.
  bool single = false;
  /// For an exact number, in a dialect that rounds decimals.
  std::optional<Digits> digits;
  /// Set for a literal.
  std::optional<Value> constant;
};

/// `a symbol b` as compare_numbers() decides it. Nothing where the bare operator does that already, given that a
/// literal with a fraction is made a single-precision float when it meets one.
std::optional<std::string> exact_comparison(const Dialect& dialect, const SqlNumber& a, std::string_view symbol,
                                            const SqlNumber& b);

/// `a = b`, in a form that a database can join on by hashing.
std::string join_condition(const Dialect& dialect, const SqlNumber& a, const SqlNumber& b);

}  // namespace sluice

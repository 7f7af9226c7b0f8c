#pragma once

#include <cstdint>
#include <optional>

#include "expr/expr.h"

namespace sluice {

enum class Likeness : uint8_t {
  Same,
  Different,
  Respelled,  ///< Different, but equal if both were read as one type.
};

/// Says whether a column has changed between two rows.
class CellComparer {
 public:
  /// The expressions are bound, and must outlive it.
  CellComparer(const Expr& ours, const Expr& theirs, const std::optional<Value>& tolerance)
      : ours_(ours), theirs_(theirs), tolerance_(tolerance) {}

  [[nodiscard]] Likeness compare_cells(const Value& ours, const Value& theirs) const;

 private:
  /// Whether each cell of both columns has a type of its own, as in JSON.
  [[nodiscard]] bool both_know_each_type() const;
  [[nodiscard]] Likeness compare_texts(const Value& ours, const Value& theirs) const;
  [[nodiscard]] bool are_same_typed(const Value& ours, const Value& theirs) const;
  [[nodiscard]] bool are_equal_numbers(const Value& ours, const Value& theirs) const;
  [[nodiscard]] bool are_within_tolerance(const Value& ours, const Value& theirs) const;

  const Expr& ours_;
  const Expr& theirs_;
  std::optional<Value> tolerance_;
};

}  // namespace sluice

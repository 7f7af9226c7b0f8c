#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "expr/expr.h"

namespace sluice {

/// The list of an IN. It points into the literals, which must outlive it.
class ValueSet {
 public:
  /// With `any_kind`, a text in the list also stands for the number or boolean that it spells.
  ValueSet(std::span<const ExprPtr> literals, bool any_kind, const Locale& locale);

  [[nodiscard]] bool contains(const Value& value) const;
  /// Writes 1 or 0 for each text.
  void contains_all(const std::string_view* texts, size_t count, uint8_t* out) const;

 private:
  [[nodiscard]] size_t slot_of(std::string_view text) const;
  [[nodiscard]] bool before(const Value& a, const Value& b) const;

  const Locale& locale_;
  std::vector<std::string_view> slots_;  // Open addressing. A free slot has no data.
  std::vector<Value> sorted_;
};

}  // namespace sluice

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "value/value.h"
#include "yaml/node.h"

namespace sluice {

/// A share such as `0.995` or `99.5%`, exactly as typed.
struct Share {
  Value fraction;
  std::string text;

  /// Nothing unless it is a number from 0 up, with or without `%`, and has no more digits than can be compared exactly.
  static std::optional<Share> parse(std::string_view typed);
  /// Throws Error if the node is no share, or is above the whole: with no `%`, or with `at_most_all`.
  static Share from(const Node& node, bool at_most_all);

  [[nodiscard]] bool is_percentage() const { return text.ends_with('%'); }
  [[nodiscard]] bool exceeds_all() const;
  /// This share of a number. It is exact if that fits.
  [[nodiscard]] Value of(const Value& whole) const;
  /// Negative, zero or positive as `part` is below, at or above this share of `whole`.
  [[nodiscard]] int compare(const Value& part, const Value& whole) const;
};

}  // namespace sluice

#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "expr/expr.h"
#include "suite/rules/extent.h"
#include "suite/rules/passing.h"
#include "value/convert.h"
#include "yaml/node.h"

namespace sluice {

/// A number, a moment, a time of day or a duration. It is not present if the text is none of them.
Value parse_figure(std::string_view text, const Zone& zone = {});

/// The bounds `min`, `max`, `exclusive_min` and `exclusive_max`: numbers, times or times of day.
struct Range {
  struct Bound {
    /// How a value that passes compares with it.
    Op op;
    /// As messages spell it.
    std::string text;
    Value value;

    [[nodiscard]] bool is_lower() const { return op == Op::GreaterEqual || op == Op::Greater; }
    [[nodiscard]] bool is_inclusive() const { return op == Op::GreaterEqual || op == Op::LessEqual; }
  };

  /// The lower ones first.
  std::vector<Bound> bounds;

  /// Those among a check's arguments, of which there may be none. `read` gives one's text and value. Throws Error if
  /// they contradict each other.
  static Range from(const Node& arguments, const Zone& zone, const std::function<Bound(const Node&, Op)>& read);
  /// Throws Error unless it is a number or a time.
  static Bound read_bound(const Zone& zone, const Node& node, Op op);

  /// The kind to read values as.
  [[nodiscard]] Kind kind() const;
  [[nodiscard]] ExprPtr holds(const ExprPtr& value) const;
  [[nodiscard]] bool holds(const Value& value, const Locale& locale = {}) const;
  /// Of a value that it does not hold.
  [[nodiscard]] Side side_of(const Value& value, const Locale& locale = {}) const;
  /// Roughly how far a value lies outside it, or nothing if it holds. A missing one is infinitely far.
  [[nodiscard]] std::optional<double> distance_of(const Value& value, const Locale& locale = {}) const;
  [[nodiscard]] Passing passing() const;
  /// `between 1 and 5`, `at least 1`, `above 0 and at most 9`.
  [[nodiscard]] std::string describe() const;
};

}  // namespace sluice

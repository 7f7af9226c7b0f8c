#pragma once

#include <optional>
#include <string>

#include "measure/figure.h"
#include "suite/rules/range.h"

namespace sluice {

/// Bounds on a share of rows, each typed as `5%` or `0.05`. They compare exactly, and are worded as percentages.
class ShareRange {
 public:
  /// From a check's arguments. Throws Error if a bound is no share, or they contradict each other.
  explicit ShareRange(const Node& arguments);

  [[nodiscard]] bool empty() const { return range_.bounds.empty(); }
  [[nodiscard]] std::string describe() const { return range_.describe(); }
  [[nodiscard]] Passing passing() const { return range_.passing(); }

  // The ratio's whole must not be 0.
  [[nodiscard]] bool holds(Ratio ratio) const;
  /// Of a ratio that it does not hold.
  [[nodiscard]] Side side_of(Ratio ratio) const;
  /// Roughly how far it lies outside, or nothing if it holds.
  [[nodiscard]] std::optional<double> distance_of(Ratio ratio) const;
  /// A percentage, with as many decimals as it takes to lie on the right side of 0%, 100% and each bound.
  [[nodiscard]] std::string show(Ratio ratio) const;

 private:
  Range range_;
};

}  // namespace sluice

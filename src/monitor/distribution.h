// Whether a field's values are spread as they were before. docs/monitors.md gives the method.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "monitor/observation.h"

namespace sluice::monitor {

struct Histogram {
  Occasion occasion;
  /// The rows that have each value. It is not empty.
  std::map<std::string, uint64_t> rows;
};

struct Shift {
  enum class Finding : uint8_t { Learning, Usual, Outlier, Slide };

  Finding finding = Finding::Learning;
  /// How many earlier batches it takes to judge. Nothing else is set while it is Learning.
  size_t needed = 0;
  /// The share of the rows that would have to change for it to be as expected, from 0 to 1.
  double size = 0;
  /// The greatest that is no outlier.
  double limit = 0;

  /// As Expectation::peers.
  std::string peers;
  /// The value whose share has moved most. If `is_cumulative`, the shares are of the numbers up to it.
  std::string value;
  bool is_cumulative = false;
  double share = 0;
  /// For a Slide, as it was before that.
  double usual_share = 0;
};

/// `past` is oldest first, and does not have the batch itself. Many values that are all numbers are compared in their
/// order, and any others one by one.
Shift expect_distribution(std::span<const Histogram> past, const Histogram& now, Sensitivity sensitivity);

}  // namespace sluice::monitor

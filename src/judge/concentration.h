#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "plan/planner.h"

namespace sluice {

/// A partition or a file, and the failing rows in it.
struct Concentration {
  std::string place;
  uint64_t failed = 0;
};

/// Where a measure's failing rows lie out of all proportion, if anywhere: the rest of the table has at most half of
/// its share of them. `rows_by_part` is as in ScanMetrics.
std::optional<Concentration> concentration_of(const PlannedTable& table, const Measure& measure, const Metric& metric,
                                              const std::vector<uint64_t>& rows_by_part);

}  // namespace sluice

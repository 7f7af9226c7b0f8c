// The second stage: one scan of each table, and the rows that it found at fault.
#pragma once

#include <string>
#include <vector>

#include "plan/planner.h"
#include "table/failed_rows.h"

namespace sluice {

/// A suite, with what its plan measured in the whole input.
struct MeasuredSuite {
  const PlannedSuite& suite;
  ScanMetrics metrics;

  /// Why a table could not be opened or scanned. Empty if it could.
  [[nodiscard]] const std::string& error_of(size_t table) const;
  /// The checks that any of a table's rows fail, each with its measure.
  [[nodiscard]] std::vector<Plan::Step> failed_checks(size_t table) const;
  /// Those rows. They are all there only if the plan keeps all rows.
  [[nodiscard]] FailedRows failed_rows(size_t table) const;
  /// The same for each table.
  [[nodiscard]] std::vector<FailedRows> failed_rows() const;
};

/// `suite` must outlive the result. A table that cannot be read gets an error, and stops no other.
MeasuredSuite measure_suite(const PlannedSuite& suite, const Resources& resources);

}  // namespace sluice

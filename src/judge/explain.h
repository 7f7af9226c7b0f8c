// Puts a table's verdicts into words, with the rows that show them.
#pragma once

#include <cstdint>
#include <vector>

#include "judge/verdict.h"
#include "plan/planner.h"

namespace sluice {

struct WordedTable {
  /// One for each verdict.
  std::vector<CheckResult> checks;
  /// Their descriptions still lack the scan's number.
  std::vector<Anomaly> anomalies;
  /// The row of each Record Anomaly, which come first. No mask has been applied to them.
  std::vector<Record> rows;
};

/// Fetches the first failing rows of the table's checks. `rows` is how many it has. Throws Error if it cannot.
WordedTable explain(const PlannedSuite& suite, const PlannedTable& table, uint64_t rows,
                    const std::vector<Verdict>& verdicts, const Resources& resources);

/// A verdict in words. With no evidence, it says only what the counts do.
CheckResult result_of(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& planned,
                      const Verdict& verdict, const Evidence& evidence = {});

}  // namespace sluice

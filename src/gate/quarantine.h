// The stage that decides which rows are set aside, and whether what is left may be published.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "gate/gates.h"
#include "gate/measure.h"
#include "judge/baselines.h"
#include "judge/verdict.h"

namespace sluice {

/// The rows that quarantine takes from one table.
struct SetAside {
  /// For the native executor.
  FailedRows rows;
  /// The same rows, for a table that stays in its database.
  std::vector<Plan::Step> steps;
  uint64_t rows_left = 0;
};

struct Quarantine {
  /// For each table.
  std::vector<SetAside> tables;
  /// A check is Quarantined here only if its rows are set aside and its table's gate is open.
  Verdicts verdicts;
  Gates gates;

  // What was measured on the way. Verdicts point into these.
  std::deque<Metric> picked;
  std::unique_ptr<const ScanMetrics> left;
};

/// Sets aside the rows of each Quarantined check behind an open gate, and runs the suite again on the rest. `in_memory`
/// is RunRequest::split. Throws Error if a table cannot be read again.
Quarantine quarantine_rows(const MeasuredSuite& input, Verdicts verdicts, Gates gates, const Baselines& baselines,
                           bool in_memory, const Resources& resources);

}  // namespace sluice

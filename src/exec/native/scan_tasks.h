// One scan of one table, which feeds every job that reads it.
#pragma once

#include <vector>

#include "exec/native/job.h"
#include "measure/execute.h"

namespace sluice {

/// A job's part in the scan of one table.
struct ScanTask {
  /// Null if it is the table that the job measures.
  const OtherTable* other;
  /// What the job evaluates over this table.
  std::vector<ExprPtr> expressions;
  Job* job;
  /// For the null words that are met.
  Metric* metric;
};

/// The columns that the tasks read.
ScanRequest request_for(const std::vector<ScanTask>& tasks, const Resources& resources);

/// Sets the rows of `out`, less those that are excluded, and those of each part. Throws Error.
void run_scan(const Plan::Input& input, const std::vector<ScanTask>& tasks, const Resources& resources,
              ScanMetrics::Scanned& out);

}  // namespace sluice

// The reports of a run of batches, which are written once, and its failed rows, which each scan writes.
#pragma once

#include <list>
#include <string>
#include <vector>

#include "gate/output_plan.h"
#include "series/batch_scan.h"

namespace sluice {

class SeriesOutputs {
 public:
  /// Throws Error if any of them, or the destination of any batch, lies where a batch would be read from.
  SeriesOutputs(const SeriesRequest& run, const BatchLedger& ledger, const std::list<TableInSeries>& tables);

  /// For one of several scans: the path of `--failed-rows` with the batch before its ending.
  [[nodiscard]] std::string failed_rows_of(const std::string& batch) const;
  /// For a run in which no scan writes to the path itself: removes an earlier run's, and returns what to say of that.
  [[nodiscard]] std::optional<std::string> clear_failed_rows() const;
  /// Throws Error.
  void write_reports(const Result& result) const;

 private:
  const Options& options_;
  OutputPlan plan_;
};

}  // namespace sluice

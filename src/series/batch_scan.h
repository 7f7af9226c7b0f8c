// One scan in a run of batches.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "gate/gate.h"
#include "series/choice.h"

namespace sluice {

/// A table of a run of batches, and how far the run has got with it.
struct TableInSeries {
  BatchedTable table;
  BatchChoice choice;
  /// The batches whose gates this run has opened.
  std::set<std::string> passed;
};

/// What one scan checks: one batch of some tables that share a variable, or the tables that have no batches.
struct PlannedScan {
  struct Member {
    TableInSeries* table;
    ChosenBatch chosen;
  };

  std::vector<Member> members;
  /// For the full scan: the names under `tables`.
  std::set<std::string> whole_tables;
  /// The tables that it must look in as they were published, since rows of them were set aside.
  std::set<std::string> published_tables;
  /// The run's tables that are split by a column.
  std::vector<const BatchedTable*> split_tables;
};

/// `options` and `terms` are the run's, with what differs from scan to scan. A scan that fails has a result too.
FinishedRun run_scan_of_series(const SeriesRequest& run, const BatchLedger& ledger, const PlannedScan& scan,
                               Options options, ScanTerms terms);

}  // namespace sluice

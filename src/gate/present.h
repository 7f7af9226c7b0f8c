// Joins what the stages made into the Result that the user gets.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/explain.h"
#include "gate/stage.h"
#include "sluice/result.h"

namespace sluice {

/// What a run has to tell so far. Each stage sets its own member once, so a run that fails still has the earlier ones.
struct RunReport {
  ScanInfo scan;
  bool dry_run = false;
  std::optional<Findings> found;
  std::optional<Staging> staging;
  /// Any stage may add to these.
  std::vector<std::string> warnings;
};

/// A scan's number and time, until the history gives it another number.
ScanInfo scan_starting_at(const Value& time, const Options& options);

/// With every table and check of the suite, or with none if the run did not get as far as finding anything.
Result assemble(const RunReport& report);

/// Numbers the anomalies of what assemble() gave, and leaves out what Sluice added to the suite unless that failed.
Result present(const PlannedSuite& suite, Result assembled);

/// Whether present() keeps it.
bool is_listed(const Check& check, Status status, const TableResult& table);
bool is_listed(const PlannedTable& planned, const TableResult& table);

}  // namespace sluice

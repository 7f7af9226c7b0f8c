// Joins what the stages made into the Result that the user gets.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gate/record.h"
#include "gate/stage.h"
#include "sluice/result.h"

namespace sluice {

/// What a run has to tell so far. Each stage sets its own member once, so a run that fails still has the earlier ones.
struct RunReport {
  ScanInfo scan;
  bool dry_run = false;
  /// From explain_run().
  std::optional<Result> found;
  std::optional<Staging> staging;
  std::optional<RecordedScan> recorded;
  /// Any stage may add to these.
  std::vector<std::string> warnings;
};

/// A scan's number and time, until the history gives it another number.
ScanInfo scan_starting_at(const Value& time, const Options& options);

/// Numbers the anomalies, and leaves out what Sluice added to the suite unless that failed.
Result present(const PlannedSuite& suite, const RunReport& report);

}  // namespace sluice

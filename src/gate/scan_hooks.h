// What a caller adds to a run's stages, as a run of batches does to each of its scans.
#pragma once

#include <string>
#include <vector>

#include "plan/planner.h"
#include "sluice/result.h"

namespace sluice {

/// They are called in the order in which they are declared. An Error from one fails the run.
class ScanHooks {
 public:
  /// Ends the run as if it had never begun: nothing is recorded, written or told.
  struct Abandoned {};

  virtual ~ScanHooks() = default;

  /// In place of load_suite().
  virtual LoadedSuite load(const Variables& variables) = 0;
  /// Before any row is read.
  virtual void adjust_plan(PlannedSuite& suite) = 0;
  /// The outputs are staged and locked, and the scan is yet to be recorded. It may throw Abandoned. `staged` has each
  /// table of the suite, and may be added to.
  virtual void before_record(const PlannedSuite& suite, Result& staged) = 0;
  /// The run's own outputs are committed, and are still locked. It adds what it commits itself as it goes.
  virtual void after_commit(std::vector<Written>& committed, std::vector<std::string>& warnings) = 0;
};

}  // namespace sluice

// All that a run writes. Everything is staged before anything is committed, so a full disk changes no destination.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gate/output_plan.h"
#include "publish/held.h"
#include "publish/publish.h"
#include "store/commit_lock.h"

namespace sluice {

/// The outputs on their way. The steps come in the order in which they are declared, and each throws Error.
class Outputs {
 public:
  /// All must outlive it.
  Outputs(const OutputPlan& plan, const PlannedSuite& suite, const Options& options, const Resources& resources);

  /// Removes what killed runs left where this one writes. Returns a warning for each table whose last commit was cut
  /// short.
  [[nodiscard]] std::vector<std::string> clear_up(bool writes_tables) const;
  /// For a run that fails: gives up each report whose path holds anything but an earlier one, and returns those.
  std::vector<Place> spare_foreign_reports();
  void stage_failed_rows(const std::vector<FailedRows>& failed);
  void stage_table(size_t table, const FailedRows& set_aside, uint64_t published_rows, uint64_t quarantined_rows);
  /// Locks the destinations. Returns what commit() is going to write.
  std::vector<Written> prepare();
  void stage_reports(const std::function<std::string(Format)>& report_in);
  /// Adds each to `committed` as soon as it is in place. `after_rows` is called before the reports are committed.
  void commit(std::vector<Written>& committed, const std::function<void()>& after_rows);

 private:
  struct Rows {
    Written written;
    std::unique_ptr<Staged> staged;
    /// Set for a quarantine.
    std::unique_ptr<HeldRows> held;
  };

  void add(Written written, std::unique_ptr<Staged> staged);
  void commit_rows(std::vector<Written>& committed);

  const OutputPlan& plan_;
  const PlannedSuite& suite_;
  const Options& options_;
  const Resources& resources_;
  /// In the order of their commits.
  std::vector<Rows> rows_;
  /// Positions among the reports.
  std::set<size_t> spared_;
  std::vector<std::unique_ptr<Staged>> reports_;
  /// Last, so that other runs do not wait while what was replaced is deleted.
  std::optional<CommitLock> lock_;
};

}  // namespace sluice

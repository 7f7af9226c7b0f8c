// The stages that deal with the history: its baselines before the scan, and the scan's record before the commit.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/history.h"
#include "judge/baselines.h"
#include "judge/verdict.h"
#include "plan/planner.h"

namespace sluice {

/// A history that cannot be read or written adds to `warnings`, and is then left alone.
class RunHistory {
 public:
  /// Opens nothing yet. Throws Error if the options name a history that cannot be one.
  RunHistory(const std::string& suite_path, const Options& options);

  /// Empty if the run has no history.
  [[nodiscard]] const std::string& path() const { return path_; }

  /// For each check that needs one, its baseline or else an error.
  Baselines read_baselines(const PlannedSuite& suite, std::vector<std::string>& warnings);
  /// Stores the scan, unless this is a dry run. `found` is from explain_run(). The answer has every table of
  /// the suite, and is nothing if there is no history.
  std::optional<RecordedScan> record(const PlannedSuite& suite, const Verdicts& verdicts, const Result& found,
                                     const ScanInfo& scan, std::vector<std::string>& warnings);
  /// When the run fails: if record() stored it, stores that its gate was closed. It never throws Error.
  void retract();

 private:
  [[nodiscard]] Lineage lineage_of(const PlannedTable& table) const;
  /// Opens the history, in which the suite's tables then have what version 1 stored of them.
  [[nodiscard]] History open(const PlannedSuite& suite) const;
  [[nodiscard]] Baselines stored_baselines(const PlannedSuite& suite) const;
  /// For each selected table. They point into `found`.
  [[nodiscard]] std::vector<History::Entry> entries_of(const PlannedSuite& suite, const Verdicts& verdicts,
                                                       const Result& found) const;

  std::string suite_path_;
  std::string path_;
  std::string suite_key_;
  std::optional<int64_t> given_id_;
  bool dry_run_;
  /// False if there is no history, or once it has failed.
  bool usable_ = false;
  /// A dry run does not keep it open.
  std::optional<History> history_;
  /// What record() stored.
  std::vector<Lineage> recorded_;
  int64_t recorded_id_ = 0;
};

}  // namespace sluice

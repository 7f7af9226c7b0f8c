// A run's dealings with the history.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "history/history.h"
#include "judge/judge.h"
#include "plan/planner.h"

namespace sluice {

class Past {
 public:
  /// Opens nothing yet. Throws Error if the options name a history that cannot be one.
  Past(const std::string& suite_path, const Options& options);

  /// Empty if the run has no history.
  [[nodiscard]] const std::string& path() const { return path_; }

  /// Gives each check that needs one its baseline, or else an error.
  void read_baselines(PlannedSuite& suite, std::vector<std::string>& warnings);
  /// Stores the scan, and sets its number and each check's trend in `result`, whose tables and checks must still be
  /// those of `suite`. A history that cannot be written is a warning there.
  void record(const PlannedSuite& suite, const std::vector<std::vector<Verdict>>& verdicts, Result& result);
  /// After record(), when the run fails all the same: stores that its gate was closed. It never throws Error.
  void retract();

 private:
  [[nodiscard]] Lineage lineage_of(const PlannedTable& table) const;
  /// Opens the history, in which the suite's tables then have what version 1 stored of them.
  [[nodiscard]] History open(const PlannedSuite& suite) const;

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

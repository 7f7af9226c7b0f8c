// One run, from the suite to the result. Every interface goes through this.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "context/run_context.h"
#include "gate/past.h"
#include "judge/judge.h"
#include "sluice/run.h"
#include "table/failed_rows.h"

namespace sluice {

struct NamedPaths;
struct OutputPlan;
class Outputs;

class Gate {
 public:
  using Request = RunRequest;

  /// Loads the suite and opens the data. Throws Error if the run cannot start.
  ///
  /// Whatever this or run() throws, each report says first that the run failed, and an Error is a RunFailed.
  Gate(const Suite& suite, const std::vector<Data>& data, Options options, Request request);

  /// Once. Throws Error if an output cannot be written, and what Options::on_progress throws.
  Result run();

  [[nodiscard]] const PlannedSuite& suite() const { return suite_; }
  // For each table of suite():
  [[nodiscard]] std::vector<FailedRows> failing_rows() const;
  [[nodiscard]] const std::vector<FailedRows>& set_aside() const { return set_aside_; }
  // The same for one table, as the checks that the rows fail:
  [[nodiscard]] std::vector<Plan::Named> failed_checks(size_t table) const;
  [[nodiscard]] const std::vector<Plan::Step>& set_aside_by(size_t table) const { return set_aside_by_[table]; }

 private:
  void plan(const Suite& suite, const std::vector<Data>& data);
  [[nodiscard]] bool is_open() const;
  /// In quarantine.cc.
  void quarantine();
  void set_rows_aside();
  void judge_what_is_left();
  void limit_rows_set_aside(const ScanMetrics& left);
  void require_readable_remainders();
  Result collect();
  /// In finish.cc.
  void stage_rows(Outputs& outputs);
  void write_outputs();
  /// Runs `work`, and if that throws, leaves word of it in the reports.
  void reporting_failure(const std::function<void()>& work);
  void record_failure(const std::string& why);
  /// Numbers the anomalies, and drops what Sluice added to the suite unless it failed.
  void present();

  Options options_;
  Request request_;
  Resources resources_;
  Value started_;
  std::string suite_path_;
  std::shared_ptr<const NamedPaths> named_;
  std::optional<Past> past_;
  std::vector<std::string> warnings_;
  PlannedSuite suite_;
  std::shared_ptr<const OutputPlan> outputs_;
  /// The first is of the whole input. Verdicts point into these.
  std::deque<ScanMetrics> measurements_;
  std::vector<std::vector<Verdict>> verdicts_;
  std::vector<FailedRows> set_aside_;
  std::vector<std::vector<Plan::Step>> set_aside_by_;
  /// What was measured in picking those rows.
  std::deque<Metric> picked_;
  Result result_;
  /// Whether the result has gone to the history, and through present().
  bool recorded_ = false;
  std::vector<Written> committed_;
};

struct MeasuredRows : Gate {
  using Gate::Gate;
};

/// For a check whose rows turn out not to be set aside after all.
void fail_if_quarantined(CheckResult& check, const std::string& reason);

}  // namespace sluice

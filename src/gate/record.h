// The stages that deal with the history: baselines and waivers before the scan, the scan's record before the commit,
// and alerts after it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "context/run_context.h"
#include "gate/alerts.h"
#include "gate/scan_terms.h"
#include "gate/table_scans.h"
#include "judge/baselines.h"

namespace sluice {

/// How the warning starts that says why.
inline constexpr std::string_view kNotRecorded = "this scan is not recorded";

/// Nothing if the run has no history. Throws Error if it names one that cannot be.
std::optional<history::Location> location_of_history(const ParsedSuite& suite, const Options& options,
                                                     const Variables& variables);
SuiteIdentity identity_of_suite(const ParsedSuite& suite, const std::optional<history::Location>& location,
                                const Options& options, const Variables& variables);

/// A history that cannot be read or written is a warning, and is then left alone. Alerts go out all the same, as if
/// everything were new.
class RunHistory {
 public:
  /// Opens nothing yet. Throws Error if the suite or the options name a history or a channel that cannot be one.
  RunHistory(const ParsedSuite& suite, const Options& options, const ScanTerms& terms, const RunContext& context,
             bool is_given_data);

  /// Its files, which no output may replace.
  [[nodiscard]] std::vector<std::string> files() const;

  Baselines read_baselines(const PlannedSuite& suite, std::vector<std::string>& warnings);

  /// Stores the scan, unless this is a dry run. Returns what assemble() gave, with the scan's number and each check's
  /// past. A second call replaces the first one's record. `found` is null if the run failed before it found anything.
  Result record(const PlannedSuite& suite, const Verdicts& verdicts, const Findings* found, Result assembled);
  [[nodiscard]] bool has_recorded() const { return has_recorded_; }
  /// Whether the run got as far as the history, or someone is to be told of its failure.
  [[nodiscard]] bool wants_failures() const { return is_open_ || alerts_.has_channels(); }

  /// It throws only what cancels it.
  void send_alerts(std::vector<std::string>& warnings);

 private:
  [[nodiscard]] history::MaskedFields masks_of(const std::string& table) const;
  void open();
  void adopt(const PlannedSuite& suite) const;
  void give_up(const Error& error, std::vector<std::string>& warnings);
  [[nodiscard]] history::NewScan new_scan(const PlannedSuite& suite, const Verdicts& verdicts, const Findings* found,
                                          Result assembled) const;
  history::RecordedScan store(const PlannedSuite& suite, history::NewScan scan, std::vector<std::string>& warnings);

  const ParsedSuite& suite_;
  const Options& options_;
  const ScanTerms& terms_;
  Variables variables_;
  Resources resources_;
  history::Present present_;
  /// Unset if the run has no history, or once that has failed.
  std::optional<history::Location> location_;
  SuiteIdentity identity_;
  /// What people call the suite.
  std::string name_;
  std::map<std::string, std::vector<std::string>> masks_;
  RunAlerts alerts_;
  /// NewScan::job.
  std::string job_;

  std::optional<history::Database> database_;
  bool is_open_ = false;
  bool has_recorded_ = false;
  /// The user's, and then the one that the history gave.
  std::optional<int64_t> scan_id_;
};

}  // namespace sluice

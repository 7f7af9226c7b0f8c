#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "judge/finding.h"
#include "measure/metric.h"
#include "result/snapshot.h"
#include "sluice/result.h"

namespace sluice {

/// A check's numbers, as its CheckResult will give them.
struct Figures {
  std::optional<uint64_t> asserted_rows;
  std::optional<uint64_t> failed_rows;
  std::vector<std::pair<std::string, uint64_t>> counts;
  std::optional<Cell> observed;
  std::optional<Limits> limits;
  /// `observed`, if it counts rows or values, so that the history may keep it.
  std::optional<uint64_t> observed_count;
  /// Whether `observed` is made of the values, rather than of counts.
  bool is_of_values = false;
  /// What a waiver is held to. It holds the real figure, even if that is masked. Unset if none can cover the check.
  std::optional<Extent> extent;
  std::vector<GroupResult> worst_groups;
  std::vector<std::pair<std::string, uint64_t>> changed_columns;
  // For a monitor.
  std::vector<WatchedFigure> watched;
  std::vector<Snapshot> snapshots;
};

/// How one check fared, before any row is fetched to show why.
struct Verdict {
  Status status = Status::Error;
  /// Set if the check ran and its assertion does not hold.
  std::optional<Finding> finding;
  /// Why it could not run, if its status is Error.
  std::string error;
  /// CheckResult::explained_by.
  std::string explained_by;
  Figures figures;
  std::vector<std::string> notes;
  /// The fields that a `schema` check found not to be there.
  std::vector<std::string> absent_fields;
  /// What it rests on, for each of the check's measures. The scan that took them must outlive it.
  std::vector<const Metric*> metrics;
  /// For a key that quarantines: the rows that it sets aside, if those are fewer than fail it.
  const Metric* set_aside = nullptr;
  /// Set if one covers its finding. Its status is then Waived, unless its rows are to be set aside.
  std::optional<Waiver> waiver;

  /// Whether the assertion held, whatever `on_fail` says.
  [[nodiscard]] bool holds() const { return status != Status::Error && !finding; }
  [[nodiscard]] bool closes_gate() const { return status == Status::Failed || status == Status::Error; }
  /// Whether its rows were asserted and some of them are why it failed, so that they can be shown.
  [[nodiscard]] bool has_failing_rows() const { return finding && metrics[0]->failed > 0; }
};

/// For each table of a planned suite, and each of its checks.
using Verdicts = std::vector<std::vector<Verdict>>;

/// For a Verdict or a CheckResult whose rows turn out not to be set aside after all.
template <typename Outcome>
void fail_if_quarantined(Outcome& outcome, const std::string& reason) {
  if (outcome.status != Status::Quarantined) return;
  outcome.status = Status::Failed;
  outcome.notes.push_back(reason);
}

}  // namespace sluice

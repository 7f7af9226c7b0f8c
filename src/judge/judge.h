// From measurements to verdicts, and from verdicts to words.
#pragma once

#include <vector>

#include "plan/planner.h"
#include "sluice/result.h"

namespace sluice {

/// A check's result, with the measurements that it rests on.
struct Verdict {
  CheckResult result;
  std::vector<const Metric*> measured;
  /// What the history may keep of `observed`.
  std::optional<uint64_t> count;
  /// For a key that quarantines: the rows that it sets aside, which may be fewer than fail it.
  const Metric* set_aside = nullptr;
  /// Judgement::absent_fields.
  std::vector<std::string> absent_fields;

  /// Whether its rows were asserted and some of them are why it failed, so that they can be shown.
  [[nodiscard]] bool has_failing_rows() const {
    return result.status != Status::Error && !result.success && !measured.empty() && measured[0]->failed > 0;
  }
};

/// The verdicts of each table's checks on what `plan` measured. It scans a table again if a check calls for that.
/// `measurements` must outlive them. A failed `on_fail: quarantine` check comes back as Quarantined.
std::vector<std::vector<Verdict>> judge(const PlannedSuite& suite, const Plan& plan, const ScanMetrics& measurements,
                                        const Resources& resources);

/// Empty if `failed <= asserted <= rows` and the like hold, as they must. No verdict can rest on counts that break it.
std::string contradiction_in(const Metric& measured, uint64_t rows);

/// Fetches the failing rows of a table's checks, completes the checks' messages and notes from them, and returns the
/// anomalies. Their descriptions still lack the scan's number.
std::vector<Anomaly> explain(const PlannedSuite& suite, const PlannedTable& table, uint64_t rows,
                             std::vector<Verdict>& verdicts, const Resources& resources);

/// ` (applied to records where ...)`, or nothing.
std::string filter_suffix(const Check& check);

}  // namespace sluice

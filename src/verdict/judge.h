// From measurements to verdicts, and from verdicts to words.
#pragma once

#include <vector>

#include "plan/planner.h"
#include "sluice/result.h"

namespace sluice {

/// A check's result, with the measurements that it rests on.
struct Verdict {
  CheckResult result;
  std::vector<const Measured*> measured;
  /// What the history may keep of `observed`.
  std::optional<uint64_t> count;

  /// Whether its rows were asserted and some of them are why it failed, so that they can be shown.
  [[nodiscard]] bool has_failing_rows() const {
    return result.status != Status::Error && !result.success && !measured.empty() && measured[0]->failed > 0;
  }
};

/// `measurements` must outlive the verdict. A failed `on_fail: quarantine` check comes back as Quarantined.
Verdict judge(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& check,
              const Measurements& measurements);

/// Fetches the failing rows of a table's checks, completes the checks' messages and notes from them, and returns the
/// anomalies. Their descriptions still lack the scan's number.
std::vector<Anomaly> explain(const PlannedSuite& suite, const PlannedTable& table, uint64_t rows,
                             std::vector<Verdict>& verdicts, const Resources& resources);

/// ` (applied to records where ...)`, or nothing.
std::string filter_suffix(const Check& check);

}  // namespace sluice

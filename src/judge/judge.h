// The stage that turns metrics into verdicts.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "judge/baselines.h"
#include "judge/verdict.h"
#include "plan/planner.h"

namespace sluice {

/// The verdicts of each table's checks on what `plan` measured. It scans a table again if a check calls for that.
/// `metrics` must outlive them. A failed `on_fail: quarantine` check comes back as Quarantined.
Verdicts judge(const PlannedSuite& suite, const Plan& plan, const ScanMetrics& metrics, const Baselines& baselines,
               const Resources& resources);

/// Nothing if `failed <= asserted <= rows` and the like hold, as they must. No verdict can rest on counts that break
/// it.
std::optional<std::string> contradiction_in(const Metric& metric, uint64_t rows);

}  // namespace sluice

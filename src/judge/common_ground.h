// What the rows that fail a check have in common.
#pragma once

#include <optional>

#include "judge/verdict.h"
#include "plan/planner.h"

namespace sluice {

/// Nothing if there is nothing to say. `whole` is what the suite's plan measured. For a check that a database took, it
/// asks that for the values, and does without them if it does not answer.
std::optional<Explanation> explanation_of(const PlannedSuite& suite, const PlannedCheck& check, const Verdict& verdict,
                                          const ScanMetrics& whole, const Resources& resources);

}  // namespace sluice

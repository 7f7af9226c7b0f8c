#pragma once

#include <vector>

#include "judge/verdict.h"
#include "plan/planner.h"

namespace sluice {

/// Gives the Shape Anomaly of each check that compares the table with another the first rows that differ, with a
/// changed row beside its old self. Throws Error if they cannot be fetched.
void add_differing_rows(const PlannedSuite& suite, const PlannedTable& table, const std::vector<Verdict>& verdicts,
                        const Resources& resources, std::vector<Anomaly>& anomalies);

}  // namespace sluice

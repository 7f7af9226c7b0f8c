#pragma once

#include "plan/planner.h"

namespace sluice {

/// Binds the checks of one table, and adds their measures to the suite's plan. Every table must have been opened, or
/// have its error. It takes masked values out of the checks' own words.
std::vector<PlannedCheck> plan_checks(PlannedSuite& suite, size_t table);

}  // namespace sluice

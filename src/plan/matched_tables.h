#pragma once

#include <vector>

#include "plan/planner.h"

namespace sluice {

/// The tables whose whole rows a check compares with this one's, or with one of those in turn. The table itself is
/// among them unless there are none.
std::vector<const PlannedTable*> tables_matched_with(const PlannedTable& table, const std::vector<PlannedTable>& all);

}  // namespace sluice

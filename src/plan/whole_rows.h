#pragma once

#include <vector>

#include "plan/planner.h"

namespace sluice {

/// Whether a check of any table may use columns of this one that it does not name, as a query and a comparison do.
bool has_whole_rows_read(const PlannedTable& table, const std::vector<PlannedTable>& all);

}  // namespace sluice

#pragma once

#include "plan/planner.h"

namespace sluice {

/// Binds the columns of its tables, which must have been opened, and completes its terms. Throws Error.
void bind_query(const PlannedSuite& suite, size_t own_table, Query& query);

}  // namespace sluice

#pragma once

#include "plan/planner.h"
#include "suite/to_filter.h"

namespace sluice {

/// A bound measure of the other table, which is taken beside a check's own. It asserts the rows that the `to_filter`
/// selects or cannot read, and only the latter fail. Throws Error.
Measure rows_chosen_by(const PlannedSuite& suite, const ToFilter& to_filter);

}  // namespace sluice

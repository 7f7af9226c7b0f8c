#pragma once

#include "plan/planner.h"

namespace sluice {

/// Settles how a bound Sequence reads the table's values. Throws Error if their types, or the table, have no such
/// order.
void fit_sequence(Sequence& sequence, const PlannedTable& table);

}  // namespace sluice

// What the explanation of a failure may tell.
#pragma once

#include <cstddef>
#include <set>

#include "plan/planner.h"

namespace sluice {

/// Whether a failure of this check is explained at all.
bool is_explained(const PlannedSuite& suite, const PlannedCheck& check);

/// For Plan::counts_bad_values. A measure that reads a masked field, of either table, is not among them: its other
/// values may equal the masked ones.
std::set<size_t> measures_with_values_to_show(const PlannedSuite& suite);

}  // namespace sluice

#pragma once

#include "measure/grouping.h"
#include "plan/planner.h"

namespace sluice {

/// How each group of a check is judged. It keeps copies of all that it needs.
GroupTest group_test_of(const PlannedCheck& check, const Locale& locale, const Value& now);

/// Whether one of the bound measure's Grouping::keys is made from a masked field, in either table.
bool is_masked_key(const PlannedSuite& suite, const Measure& measure, size_t part);

/// As Grouping::seeks_rows_of_worst.
bool seeks_rows_of_worst(const PlannedSuite& suite, const Check& check, const Measure& measure);

/// Whether a figure of the bound measure is made from a masked field, on either side of its groups.
bool has_masked_figures(const PlannedSuite& suite, const Measure& measure);

}  // namespace sluice

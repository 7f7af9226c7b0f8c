// What is said of a check that must hold in each group.
#pragma once

#include <vector>

#include "judge/assess.h"

namespace sluice {

/// `metric` is that of the check's one measure.
Assessment assess_groups(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& check,
                         const Metric& metric);

/// The rows to show of a check that lets some rows fail: the first of each of the worst groups, ascending. Empty if any
/// failing rows will do, or these are not known.
std::vector<RowId> rows_of_worst_groups(const Check& check, const Metric& metric, size_t most);

/// The same finding, with nothing in it that quotes a cell.
Finding without_cells(Finding finding);

/// `DE`, or `(DE, 2027)`.
std::string name_of_group(const GroupResult& group);

}  // namespace sluice

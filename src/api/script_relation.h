#pragma once

#include <vector>

#include "exec/sql/printer.h"
#include "plan/planner.h"

namespace sluice {

/// How a script for people names a table and its columns, with no quotes that they do not need. The table is one of
/// `all`, and its data need not have opened.
Relation script_relation(const PlannedTable& table, const std::vector<PlannedTable>& all, const Dialect& dialect,
                         const Planning& planning);

}  // namespace sluice

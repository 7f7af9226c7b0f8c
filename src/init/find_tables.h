// Sorts the data that `sluice init` was given into tables.
#pragma once

#include <string>
#include <vector>

#include "plan/planner.h"

namespace sluice {

/// Each `NAME=DATA` is a table. The other files make one for each set of them that have the same columns.
std::vector<TableSpec> find_tables(const std::vector<std::string>& locations, const Options& options,
                                   const Planning& planning);

}  // namespace sluice

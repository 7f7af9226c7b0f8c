#pragma once

#include <string>

#include "sluice/sluice.h"

namespace sluice {

/// SQL for people: for each check, a query that shows the rows or the figure at fault. Where a table's data can be
/// opened, its types make the SQL exact; otherwise the columns are taken to have the types that the checks need.
std::string sql_script(const Suite& suite, const std::vector<Data>& data, const Options& options,
                       const std::string& dialect);

}  // namespace sluice

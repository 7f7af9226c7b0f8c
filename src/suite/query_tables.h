// Which of a suite's tables a `sql` check means, since SQL names them in any case.
#pragma once

#include <string>
#include <vector>

#include "suite/check.h"

namespace sluice {

/// Gives each table of the check's query its name among `tables`. One that is not there stays as it was written.
/// Throws Error if the query names two that differ only by case.
void name_tables_of_query(Check& check, const std::vector<std::string>& tables);

/// Whether the node is the query of a `sql` check, as it was written, and reads the table.
bool is_query_that_reads(const Node& node, const std::string& table);

}  // namespace sluice

// Errors as they may be stored or sent where no cell may.
#pragma once

#include <string>

#include "plan/planner.h"

namespace sluice {

/// For an error of the whole run. `suite` has no tables if it could not be planned, and so has met no row.
std::string plain_error(const PlannedSuite& suite, const std::string& error);
/// For an error of the whole table.
std::string plain_error(const PlannedTable& table, const std::string& error);
/// For one of a check, which may be that of a table that it reads.
std::string plain_error(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& check,
                        const std::string& error);

}  // namespace sluice

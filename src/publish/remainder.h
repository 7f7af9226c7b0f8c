// What is published must pass its suite when it is read again, and some formats lose more than rows to quarantine.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "plan/planner.h"
#include "table/failed_rows.h"

namespace sluice {

/// Why the suite could not run on what quarantine leaves of a publishable table. Empty if it could.
/// `fields` are from needed_fields().
std::string why_unreadable(const PlannedTable& table, const FailedRows& set_aside, uint64_t rows_left,
                           const std::vector<std::string>& fields, const Resources& resources);

}  // namespace sluice

#pragma once

#include <string>
#include <vector>

#include "suite/suite.h"

namespace sluice {

/// For the scan of a batch that has not come: leaves the table no rows, no destinations, and only its `expect_every`.
void make_absent(TableSpec& table, const std::vector<std::string>& masked);

/// Leaves a table only the check that its records are well formed, so that it passes with no rows.
void allow_no_rows(TableSpec& table);

}  // namespace sluice

#pragma once

#include <string>
#include <vector>

#include "suite/suite.h"

namespace sluice {

/// For the scan of a batch that has not come: leaves the table no rows, no destinations, and only its `expect_every`.
void make_absent(TableSpec& table, const std::vector<std::string>& masked);

}  // namespace sluice

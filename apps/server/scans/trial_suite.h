// The served suite, as a look at one of its tables needs it.
#pragma once

#include <string>

#include "suite/parsed_suite.h"

namespace sluice::server {

/// It alerts nobody, and the table is enabled. `table` is empty for one that the suite does not name, and `keys` are as
/// for Trials::dry_run(), or empty. Throws Error if the suite cannot be read, or no longer has the table.
ParsedSuite suite_for_trial(const Suite& suite, const std::string& table, const std::string& keys);

}  // namespace sluice::server

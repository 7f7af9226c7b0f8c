// The `source` of a first suite.
#pragma once

#include <string>

#include "init/profile.h"

namespace sluice {

/// The line of YAML, with paths that start from the suite's folder. A password, or the value of a masked partition
/// folder, is left to a wildcard or a variable.
std::string source_line(const TableProfile& table, const std::string& suite_path);

}  // namespace sluice

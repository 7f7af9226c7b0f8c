// A misspelt `--var` would leave a default in force, and nothing would say so.
#pragma once

#include <map>
#include <string>

#include "yaml/node.h"

namespace sluice {

/// Throws Error for one that the suite does not know, if some variable is left to its default. `root` is the whole
/// suite's top level.
void require_known_variables(const Node& root, const std::map<std::string, std::string>& given);

}  // namespace sluice

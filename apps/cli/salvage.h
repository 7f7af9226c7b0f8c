#pragma once

#include <string>
#include <vector>

#include "cli/command_line.h"

namespace sluice {

/// What can be made of arguments of `sluice check` that do not parse, for the reports that must say so. Whatever is not
/// understood is taken for data, and so left alone.
CommandLine salvage(const std::vector<std::string>& arguments);

}  // namespace sluice

#pragma once

#include "cli/command_line.h"

namespace sluice {

/// `sluice diff`. Returns the exit status: 0 if the tables are equal, and else 1.
int run_diff(const CommandLine& line);

/// Throws Error, once each report that the line names says why there is no comparison.
[[noreturn]] void refuse_diff(const CommandLine& line, const std::string& why);

}  // namespace sluice

#pragma once

#include "cli/command_line.h"

namespace sluice {

/// Returns the exit status: 2 if any suite has an error.
int run_lint(const CommandLine& line);

}  // namespace sluice

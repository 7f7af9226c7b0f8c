// The commands that write a suite.
#pragma once

#include "cli/command_line.h"

namespace sluice {

void run_init(const CommandLine& line);

/// Returns the exit status: 1 if something was not carried over.
int run_import(const CommandLine& line);

}  // namespace sluice

#pragma once

#include "cli/command_line.h"

namespace sluice {

/// Grants a waiver, lists them, or revokes one.
void run_waive(const CommandLine& line);

}  // namespace sluice

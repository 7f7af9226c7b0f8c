#pragma once

#include "cli/command_line.h"

namespace sluice {

void run_history(const CommandLine& line);

}  // namespace sluice

// `sluice batches` and `sluice skip`.
#pragma once

#include "cli/command_line.h"

namespace sluice {

void run_batches(const CommandLine& line);
void run_skip(const CommandLine& line);

}  // namespace sluice

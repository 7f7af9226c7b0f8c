// The commands that list and triage anomalies.
#pragma once

#include "cli/command_line.h"

namespace sluice {

void run_anomalies(const CommandLine& line);
void run_triage(const CommandLine& line);

}  // namespace sluice

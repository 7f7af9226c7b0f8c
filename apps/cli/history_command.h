// The commands that look at past scans.
#pragma once

#include "cli/command_line.h"
#include "sluice/history.h"

namespace sluice {

/// The history, and the part of it, that a command is about.
History history_of(const CommandLine& line);

void run_history(const CommandLine& line);
void run_show(const CommandLine& line);

}  // namespace sluice

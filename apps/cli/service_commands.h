// The commands that load the service's library.
#pragma once

#include "cli/command_line.h"

namespace sluice {

void run_serve(const CommandLine& line);
/// Returns the exit status.
int run_serve_child();
/// Adds a token, lists them, or removes one.
void run_token(const CommandLine& line);

}  // namespace sluice

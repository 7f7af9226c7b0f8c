#pragma once

#include <string>
#include <vector>

#include "cli/command_line.h"
#include "sluice/sluice.h"

namespace sluice {

inline constexpr int kCouldNotRun = 2;

/// Throws Error if its file cannot be read.
Suite suite_of(const CommandLine& line);
std::vector<Data> data_of(const CommandLine& line);

/// `sluice check`. Returns the exit status.
int run_check(const CommandLine& line);
int run_readmit(CommandLine line);

/// If arguments that could not be parsed are of `sluice check`, says why in each report and format that they ask for.
void report_bad_arguments(const std::vector<std::string>& arguments, const std::string& why);

}  // namespace sluice

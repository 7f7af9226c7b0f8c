// For a run that nobody can give data to.
#pragma once

#include <string>
#include <vector>

#include "suite/suite.h"

namespace sluice {

/// As load_suite() with no data, but it checks no table that lacks a `source`, unless all do. Each that it leaves out
/// adds to `warnings`.
LoadedSuite load_tables_with_sources(const ParsedSuite& suite, const Options& options, const Variables& variables,
                                     std::vector<std::string>& warnings);

}  // namespace sluice

#pragma once

#include <string>

namespace sluice {

/// The same place, as `data/a.csv` for `suites/../data/a.csv`. A `..` after a link or a missing folder stays, since the
/// path would mean something else without it.
std::string without_detours(const std::string& path);

}  // namespace sluice

// Beside a folder that Sluice published, the file `.NAME.sluice` lists its files. A folder that holds any other is
// never replaced. Each line has a path in the folder as a JSON string, the size, and the seconds and nanoseconds of the
// last modification, neither padded:
//
//   "day=1/part-0.csv" 1204 1798761600.5120000
//
// The lines are sorted, and the last has no line end. The list may also name files that are no longer there.
#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "store/place.h"

namespace sluice {

using Listing = std::set<std::string>;

/// A line for the file at this path, or for each file below the folder. Errors call the path `name`.
Listing list_files(const std::filesystem::path& path, const std::string& name);

std::string text_of(const Listing& listing);

/// Throws Error unless all that is in the folder is in its list. Returns what is in it.
Listing require_only_published_files(const Place& place);

}  // namespace sluice

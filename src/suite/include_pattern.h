// Which files an entry of `include` stands for.
#pragma once

#include <string>
#include <vector>

#include "base/os/file_status.h"

namespace sluice {

struct IncludedPaths {
  /// In natural name order. A path that is no glob stands for itself, whether or not anything is there.
  std::vector<std::string> paths;
  bool is_glob = false;
};

/// Unlike a glob of data, it passes over nothing but folders and names that start with a dot. `**` is any number of
/// folders. Throws Error if a folder cannot be listed, or there are too many names to look through.
IncludedPaths paths_to_include(const std::string& pattern);

/// Throws Error unless a plain file is there.
os::FileId id_of_file_to_include(const std::string& path);

}  // namespace sluice

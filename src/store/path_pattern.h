// Which paths a folder or a glob stands for, on disk and in a bucket alike.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace sluice {

/// What writers leave beside their data: `_SUCCESS`, `.crc` files, a README, an unfinished upload.
bool is_sidecar(const std::string& name);
/// Those of them that hold rows, as `b.csv._COPYING_` and `a.csv.bak` do.
bool is_unfinished_or_spare(const std::string& name);

struct PathPattern {
  /// `exists` is asked about each start of `location` that ends in a name with a wildcard. A name that exists as it is
  /// typed, such as `report[1].csv`, is no glob.
  PathPattern(const std::string& location, const std::function<bool(const std::string&)>& exists);

  [[nodiscard]] bool is_glob() const { return !globs.empty(); }
  /// Whether it stands for the file at these names below `root`. A folder that matches brings all that is below it.
  [[nodiscard]] bool matches(std::span<const std::string> path) const;
  /// Whether it could stand for a file below the folder at these names.
  [[nodiscard]] bool enters(std::span<const std::string> path) const;
  [[noreturn]] void fail_unmatched(const std::string& location) const;

  /// The folder to search: empty, or ending in a slash.
  std::string root;
  /// The names after `root`, of which the first has a wildcard.
  std::vector<std::string> globs;
};

}  // namespace sluice

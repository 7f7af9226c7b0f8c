// The paths that a suite names, read so leniently that they can be had from one that does not load.
#pragma once

#include <string>
#include <vector>

#include "sluice/sluice.h"
#include "store/locate.h"
#include "suite/parsed_suite.h"

namespace sluice {

struct NamedPaths {
  /// Never throws Error.
  NamedPaths(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options);

  /// Whether a suite that could be read only in part may have a destination with this file's name.
  [[nodiscard]] bool may_hide_destination(const std::string& path) const;

  struct TableSource {
    TableLocation where;
    /// Given to the run, rather than named by the suite.
    bool given = false;
  };
  struct TableDestination {
    /// Empty in a suite of one table, and if it was given.
    std::string table;
    std::string path;
    bool is_quarantine = false;
    bool given = false;
  };

  /// The suite's own file, and those that it includes.
  std::vector<std::string> suite_files;
  std::vector<TableSource> sources;
  /// Every local `publish` and `quarantine`.
  std::vector<TableDestination> destinations;
  /// The texts of the suite's files, if they cannot all be read as one.
  std::string unparsed;
  /// Whether the last name in a destination's path has a variable that is not set.
  bool has_unknown_destination = false;
  /// The last names of those that have one only further up.
  std::vector<std::string> names_in_unknown_folders;
};

}  // namespace sluice

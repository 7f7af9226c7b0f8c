// Turns another tool's checks into a suite.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sluice {

struct Imported {
  std::string yaml;
  /// What could not be carried over exactly, each with its place and the reason. The suite has each as a comment too.
  std::vector<std::string> omissions;
};

/// A dbt properties file, a Great Expectations suite or an ODCS contract, told apart by its keys. `file` names it in
/// messages. Throws Error if it is none of them.
Imported import_suite(std::string_view text, const std::string& file);

}  // namespace sluice

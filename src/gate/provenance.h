// What a history may say of where a scan came from.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "sluice/result.h"
#include "suite/parsed_suite.h"

namespace sluice {

struct RecordedVariables {
  /// Those that the run was given. A secret is masked.
  NamedCells given;
  /// The values of those secrets, and of what the suite takes from the environment.
  std::map<std::string, std::string> secrets;
};

/// `masked` are the fields of all its tables.
RecordedVariables variables_to_record(const Node& root, const Options& options, const std::vector<std::string>& masked);

std::string digest_of(const Suite& suite);

}  // namespace sluice

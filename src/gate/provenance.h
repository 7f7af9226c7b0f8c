// What a history may say of where a scan came from.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "context/variables.h"
#include "sluice/result.h"
#include "suite/parsed_suite.h"
#include "value/value.h"

namespace sluice {

struct RecordedVariables {
  /// Those that the run was given. A secret is masked.
  NamedCells given;
  /// The values of those secrets, of what the suite takes from the environment, and of its defaults that are secret.
  std::map<std::string, std::string> secrets;
};

/// As masks_by_table(), or none: a table that the run does not read may have a mistake there, or a variable that is not
/// set.
std::map<std::string, std::vector<std::string>> masks_if_readable(const Node& root, const Variables& variables);

RecordedVariables variables_to_record(const Node& root, const Options& options,
                                      const std::map<std::string, std::vector<std::string>>& masks_of_tables);

/// With `${NAME}` in place of each secret, as the history would store it.
Result without_secrets_of(const Suite& suite, const Options& options, Result result);

/// Of all its files.
std::string digest_of(const ParsedSuite& suite);

/// To the millisecond. `start` is from clock_now().
double seconds_since(const Value& start);

}  // namespace sluice

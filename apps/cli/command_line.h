#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "sluice/options.h"

namespace sluice {

/// What the user asked for.
struct CommandLine {
  enum class Command { Print, Check, Init, Import, Sql, Rules, History };

  Command command = Command::Print;
  /// For Print: the help, the version or a completion script.
  std::string text;

  /// The data, the file to import, or the rule to explain.
  std::vector<std::string> operands;
  std::string suite;
  /// The checks given as options, as YAML.
  std::vector<std::string> checks;
  Options options;
  std::string format = "text";
  std::string output;
  std::string dialect = "postgres";
  bool schema = false;
  bool markdown = false;
  std::optional<int64_t> accept;
  int64_t last = 15;
};

/// Throws Error for a mistake in it.
CommandLine parse_command_line(std::vector<std::string> arguments);

}  // namespace sluice

#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "server/entry.h"
#include "sluice/diff.h"
#include "sluice/history.h"
#include "sluice/options.h"

namespace sluice {

/// What the user asked for.
struct CommandLine {
  enum class Command {
    Print,
    Check,
    Diff,
    Init,
    Import,
    Lint,
    Sql,
    Rules,
    History,
    Show,
    Anomalies,
    Triage,
    Waive,
    Batches,
    Skip,
    Readmit,
    Serve,
    ServeChild,
    Token
  };

  Command command = Command::Print;
  /// For Print: the help, the version or a completion script.
  std::string text;

  /// The data, the file to import, the suites to lint, the rule to explain, the scan, the anomalies, the check to
  /// waive, or what to do with a token.
  std::vector<std::string> operands;
  std::string suite;
  /// The checks given as options, as YAML.
  std::vector<std::string> checks;
  Options options;
  std::string format = "text";
  std::string output;
  DiffTerms diff;
  std::string dialect = "postgres";
  bool schema = false;
  bool markdown = false;
  std::optional<int64_t> accept;
  int64_t last = 15;
  AnomalyQuery query;
  TriageRequest triage;
  bool undo = false;
  /// Its check is among the operands.
  WaiverRequest waiver;
  /// Why a batch is skipped.
  std::string reason;
  bool list = false;
  bool all = false;
  bool revoke = false;
  server::NetworkOptions network;
  std::string every;
  bool publish = false;
  std::string role;

  /// The options and operands that were given, by their names in the help.
  std::set<std::string> given;
  /// Throws Error if any of these was given, since it does not go with `what`.
  void refuse(const std::vector<std::string>& names, const std::string& what) const;
};

/// Throws Error for a mistake in it.
CommandLine parse_command_line(std::vector<std::string> arguments);

}  // namespace sluice

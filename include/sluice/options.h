#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace sluice {

struct Progress {
  std::string table;
  uint64_t rows = 0;
};

/// The options of `sluice check`. The defaults are the command's.
struct Options {
  /// Selects a table of the suite, or names the only one.
  std::string table;
  /// Selects the tables that any of these matches: a pattern of names such as `stg_*`, `tag:NAME` or `owner:NAME`.
  std::vector<std::string> select;
  /// Keys of a table that override the suite's, spelled as on the command line: {"delimiter", ";"},
  /// {"null_values", "NA,-"}, {"publish", "out.csv"}. Lists and maps may also be written in YAML.
  std::map<std::string, std::string> settings;
  /// Fields to mask, besides the suite's.
  std::vector<std::string> mask;
  /// Values for `${NAME}` in the suite. They win over the environment.
  std::map<std::string, std::string> vars;
  /// For tables with `batch`: one batch, or `FIRST..LAST`. Empty for those that are new, changed or not done.
  std::string batch;
  /// Every batch that is found, but for those that were skipped.
  bool all_batches = false;
  /// An ISO 8601 time that stands for the present. Empty for the clock.
  std::string now;
  std::optional<int64_t> scan_id;
  std::optional<int> max_record_anomalies;
  std::optional<int> max_source_records;

  /// Files to write the result to, each in the format that its name ends with: `.html`, `.json`, `.xml` or `.md`.
  std::vector<std::string> reports;
  /// A `.csv`, `.parquet` or `.jsonl` file for every violating row.
  std::string failed_rows;
  /// Runs everything, quarantine included, but publishes nothing and joins no baseline. Only `reports` and
  /// `failed_rows` are written.
  bool dry_run = false;
  /// Closes the gate on any check that is `warned`.
  bool strict = false;
  /// The history: a file, or a `postgresql://` URL. Empty for the suite's `history`, or else `.sluice/history.db`
  /// beside the suite's file, if it has one.
  std::string history;
  bool no_history = false;
  /// Runs with different names share no past.
  std::string env;

  /// 0 for every core that the process may use.
  unsigned threads = 0;
  /// Such as `512MB`. Keys past it go to temporary files. Empty for half of the memory available.
  std::string memory_limit;
  /// Called on the calling thread several times a second during long work. Throw from it to cancel the run: the
  /// exception reaches the caller, and no destination changes. While alerts are being sent, which is after the commit,
  /// it only leaves them to the next run.
  std::function<void(const Progress&)> on_progress;
};

using OptionMember = std::variant<bool Options::*, unsigned Options::*, std::optional<int> Options::*,
                                  std::optional<int64_t> Options::*, std::string Options::*,
                                  std::vector<std::string> Options::*, std::map<std::string, std::string> Options::*>;

struct NamedOption {
  /// The command's flag, with underscores and no leading dashes.
  std::string name;
  OptionMember member;
};

/// For a binding to another language: each member of Options that one flag of the command sets.
std::vector<NamedOption> named_options();

}  // namespace sluice

// How a service's scan, or that of a batch, differs from any other run. The defaults are those of the others.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>

namespace sluice {

class ParsedSuite;
class ScanHooks;

struct ScanTerms {
  /// The number of the history::Job that the run does.
  std::optional<int64_t> job;
  /// Who asked for it. Empty for the process's own user.
  std::string user;
  /// If not, its verdict and its record are the same, but it neither writes nor locks a destination.
  bool publishes = true;
  /// Called before each record of the run, even that of its failure. If it throws Cancelled the first time, the run has
  /// changed nothing and tells nobody.
  std::function<void()> before_record;
  /// For a trial, whose suite lacks checks that may be what masks a field: the suite that has them.
  const ParsedSuite* whole_suite = nullptr;
  /// For a trial: of a table's batches, only the last is checked, whether or not it is done.
  bool takes_last_batch = false;

  // For a scan in a run of batches:
  ScanHooks* hooks = nullptr;
  /// Empty for its full scan.
  std::string batch;
  /// Whether an earlier scan of the run has taken the job's number.
  bool follows_another = false;
  /// The tables whose gates the run's full scan has closed. They hold back as if they were in this one.
  std::set<std::string> closed_tables;

  [[nodiscard]] bool is_of_service() const { return job.has_value(); }
};

}  // namespace sluice

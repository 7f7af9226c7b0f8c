// How a service's scan differs from any other run. The defaults are those of the others.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace sluice {

class ParsedSuite;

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

  [[nodiscard]] bool is_of_service() const { return job.has_value(); }
};

}  // namespace sluice

#pragma once

#include <vector>

#include "context/run_context.h"
#include "gate/scan_terms.h"
#include "sluice/run.h"
#include "suite/parsed_suite.h"

namespace sluice {

/// What a run of batches was asked. All of it outlives the run.
struct SeriesRequest {
  const ParsedSuite& suite;
  const std::vector<Data>& data;
  const Options& options;
  const RunRequest& request;
  const ScanTerms& terms;
  const RunContext& context;

  /// The run's own, and this one.
  [[nodiscard]] Variables variables_with(const std::string& name, const std::string& value) const {
    std::map<std::string, std::string> values = options.vars;
    values[name] = value;
    return Variables(std::move(values));
  }
  /// Whether a table that has a `publish` path goes there.
  [[nodiscard]] bool publishes() const { return terms.publishes && !options.dry_run; }
};

}  // namespace sluice

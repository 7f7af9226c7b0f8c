// The stage that writes every output out of sight, and locks the destinations. Nothing is committed yet.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gate/outputs.h"
#include "gate/quarantine.h"
#include "gate/scan_terms.h"
#include "sluice/run.h"

namespace sluice {

/// What the commit is going to do.
struct Staging {
  struct OfTable {
    std::optional<uint64_t> published_rows;
    std::optional<uint64_t> quarantined_rows;
    /// For a run that does not publish: what one that did would do.
    std::optional<std::string> note;
  };

  /// For each table of the planned suite.
  std::vector<OfTable> tables;
  std::vector<Written> written;
};

/// What the stage goes by.
struct StagingInput {
  const MeasuredSuite& measured;
  const Quarantine& quarantine;
  /// From explain_run().
  const Result& found;
  const Gates& gates;
  const OutputPlan& plan;
  const Options& options;
  const RunRequest& request;
  const ScanTerms& terms;
  const Resources& resources;
};

/// Stages the rows in `outputs`. Reports follow later, once the scan has its number. Throws Error if an output cannot
/// be written; `warnings` then still has what was said, and done, before that.
Staging stage_outputs(const StagingInput& input, Outputs& outputs, std::vector<std::string>& warnings);

}  // namespace sluice

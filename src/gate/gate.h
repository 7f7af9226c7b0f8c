// One scan, from the suite to the result.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "gate/quarantine.h"
#include "gate/scan_terms.h"
#include "sluice/run.h"

namespace sluice {

/// The values of a run's stages that know its rows. Each refers to those before it, so they stay where they are made.
struct MeasuredRows {
  MeasuredRows() = default;
  MeasuredRows(const MeasuredRows&) = delete;
  MeasuredRows& operator=(const MeasuredRows&) = delete;

  /// The frames and engines' tables that the run was given, whether or not it needed them.
  std::vector<std::shared_ptr<Source>> given;
  PlannedSuite suite;
  std::optional<MeasuredSuite> measured;
  Quarantine quarantine;
};

struct FinishedRun {
  Result result;
  std::shared_ptr<const MeasuredRows> rows;
};

/// Makes a run's report in a format.
using ReportWriter = std::function<std::string(Format)>;
/// For a caller whose reports are not those of the result. It is called before the commit, and may fail the run.
using Reporter = std::function<ReportWriter(const FinishedRun&)>;

/// Calls the stages in turn. Whatever it throws, each report says first that the run failed. An Error is then a
/// RunFailed, and what Options::on_progress throws comes out as it is.
FinishedRun run_gate(const Suite& suite, const std::vector<Data>& data, const Options& options,
                     const RunRequest& request, const ScanTerms& terms = {}, const Reporter& reporter = {});
FinishedRun run_gate(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options,
                     const RunRequest& request, const ScanTerms& terms = {}, const Reporter& reporter = {});

}  // namespace sluice

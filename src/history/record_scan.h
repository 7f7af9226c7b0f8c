// Adds one run to the history.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "history/present.h"
#include "history/row_identity.h"
#include "history/table_scan.h"
#include "result/change.h"

namespace sluice::history {

struct NewScan {
  /// The next number, unless one is given.
  std::optional<int64_t> id;
  /// From Location::suite_key().
  std::string suite;
  /// What the run set out to check. Only a run with the same job ends the error of a whole run.
  std::string job;
  /// Its `scan` says who ran which suite. Its tables are in `tables` instead.
  Result run;
  std::vector<TableScan> tables;
  // By a LineageKey's `table`, since the suite also has its say on the past of tables that this run does not read.
  std::function<MaskedFields(const std::string&)> masks_of;
  std::function<std::optional<int64_t>(const std::string&)> seconds_to_keep_of;
  /// The values of variables that must not be stored, by name.
  std::map<std::string, std::string> secrets;
};

struct RecordedScan {
  int64_t id = 0;
  /// The NewScan's, with their trends and their anomalies' numbers.
  std::vector<TableResult> tables;
  /// The report, with its cells but no secret.
  Result report;
  std::vector<Change> changes;
  std::vector<std::string> warnings;
};

RecordedScan record_scan(const Database& database, NewScan scan, OuterKey& outer_key, const Present& present);

/// For a dry run, whose transaction is rolled back: it gives only the `id` and the `tables`, and stores no report.
RecordedScan rehearse_scan(const Database& database, NewScan scan, OuterKey& outer_key, const Present& present);

}  // namespace sluice::history

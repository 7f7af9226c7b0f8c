// Adds one run to the history.
#pragma once

#include <cstdint>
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
  /// Its `scan` says who ran which suite. Its tables are in `tables` instead.
  Result run;
  std::vector<TableScan> tables;
  /// From masks_by_table(), since a mask also hides the past of a table that this run does not read.
  std::map<std::string, std::vector<std::string>> masks_of_suite;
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

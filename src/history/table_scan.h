// What a run hands to the history of one table.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "history/lineages.h"
#include "result/snapshot.h"
#include "sluice/result.h"
#include "table/source.h"

namespace sluice::history {

enum class Role {
  Checked = 0,
  /// Checked, but it or a table that it looks in was given other data than its `source`.
  StandIn = 1,
  /// Read only for another table's checks.
  LookedIn = 2,
  /// No table, but a run that failed before it had any.
  Run = 3,
};

inline bool is_checked(Role role) { return role == Role::Checked || role == Role::StandIn; }

/// What a table's own checks made of it, whatever the run's other tables did.
enum class Outcome {
  Passed = 0,
  Failed = 1,
  /// It, one of its checks or the run as a whole could not be run.
  Error = 2,
};

struct TableScan {
  struct Check {
    /// One that Sluice adds is stored all the same, so that a pass ends its run of failures.
    bool is_listed = true;
    std::optional<uint64_t> observed_count;
    /// Whether that is the table's own count of rows.
    bool counts_all_rows = false;
    /// Those that its thresholds name.
    std::set<std::string> variables_in_limits;
    /// Of a monitor.
    std::vector<Snapshot> snapshots;
  };

  LineageKey key;
  Role role = Role::Checked;
  /// False if it, or a table that it looks in, was given other data than its `source`.
  bool is_of_source = true;
  bool is_listed = true;
  MaskedFields masks;
  /// Its `keep_records`, or the suite's.
  std::optional<int64_t> keep_seconds;
  /// Of its files. Unset if it has none.
  std::optional<uint64_t> bytes;
  bool by_service = false;
  /// Empty for a full scan.
  std::string batch;
  // As in a ScannedBatch.
  std::string fingerprint;
  bool is_absent = false;
  /// As monitor::Occasion::time.
  std::optional<int64_t> wall_time;
  /// The tables that could hold it back, but that this run did not check on their sources.
  std::set<std::string> unchecked_references;

  /// With every check, listed or not.
  TableResult result;
  /// What the history may keep of its error.
  std::string error_without_cells;
  /// For each of the result's.
  std::vector<Check> checks;
  /// For each of its Record Anomalies. They are not masked, and only their keyed digests are stored.
  std::vector<Record> rows;
};

}  // namespace sluice::history

// How each table stands, and its checks over time. Pages and the API both call these.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/past/workspace.h"
#include "sluice/history.h"

namespace sluice::server {

/// A history may hold other suites and envs than those that are served.
struct TableKey {
  std::string suite;
  std::string env;
  std::string name;

  auto operator<=>(const TableKey&) const = default;
};

/// What a table's own checks made of it in a scan.
enum class Gate { Error, Closed, Open, Unscanned };

/// `error`, `closed`, `open` or `unscanned`.
std::string_view to_string(Gate gate);

struct TableInScan {
  int64_t scan = 0;
  std::string started_at;
  Gate gate = Gate::Unscanned;
  /// Whether its own checks passed, but something else closed that scan's gate.
  bool was_held_back = false;
  /// Unset if it could not be read.
  std::optional<uint64_t> rows;
  /// Those that did not hold, even if they only warn.
  int64_t failed_checks = 0;
  /// Empty for a full scan.
  std::string batch;
};

struct TableState {
  TableKey key;
  /// Whether the served suite has it now, in the served env, so that its checks can be edited.
  bool is_served = false;
  /// That, and it has a `source`.
  bool can_be_scanned = false;
  /// As its last scan left it, or as the worst of its batches stands, unless a later run failed before it got to any
  /// table: then it is Error.
  Gate gate = Gate::Unscanned;
  /// That run.
  std::optional<int64_t> failed_run;
  /// Its last scans, oldest first. Those of data given in place of its `source` count only if there are no others.
  /// A failure that was the last to be run ends the list, whatever its number.
  std::vector<TableInScan> scans;
  uint64_t open_anomalies = 0;
  /// As the served suite has them, or else as its last scan did.
  std::string owner;
  std::vector<std::string> tags;
  /// Under `gate: table`, the tables that closed its gate in its last scan.
  std::vector<std::string> held_back_by;
  /// In their order. There are none unless it has `batch` now.
  std::vector<BatchStanding> batches;
  /// Those of them that keep its gate from being open.
  std::vector<BatchStanding> failing_batches;
};

/// Those that the history or the suite has: errors first, then closed gates, and the served ones first among equals.
std::vector<TableState> list_tables(const Workspace& workspace, int64_t most_scans = 20);

struct CheckOverTime {
  /// Workspace::check_handle().
  std::string handle;
  /// As the table's last scan that had it left it. Its `trend` ends with that scan.
  CheckResult last;
};

struct TableOverTime {
  TableState state;
  /// From its last scan: its source, notes and error. Its checks are in `checks`, and it has no anomalies.
  TableResult last;
  std::vector<CheckOverTime> checks;
};

/// Throws HttpError (404) if there is no such table.
TableOverTime table_over_time(const Workspace& workspace, const TableKey& key, int64_t most_scans = 60);

/// The table of this name in the served suite and env, unless others are given.
TableKey table_key(const Workspace& workspace, const std::string& name, const std::optional<std::string>& suite = {},
                   const std::optional<std::string>& env = {});

}  // namespace sluice::server

// Joins the history's tables with those of the served suite.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "server/past/tables.h"

namespace sluice::server {

struct KnownTable {
  TableKey key;
  /// Unset if it was never scanned.
  std::optional<history::Lineage> lineage;
  /// Set if the served suite has it.
  std::optional<SuiteState::Table> served;
};

/// In the order of their keys, no two of which are the same.
std::vector<KnownTable> known_tables(const Workspace& workspace, const history::Database& database);
/// Throws HttpError (404) if there is none.
KnownTable known_table(const Workspace& workspace, const history::Database& database, const TableKey& key);

/// Of `scanned_tables` as `t` and `scans` as `s`: the first columns of a row that table_in_scan() reads.
inline constexpr std::string_view kTableInScan =
    "t.scan, s.started_at, t.outcome, t.gate_open, t.row_count, t.failed_checks, t.batch";
TableInScan table_in_scan(const history::Row& row);

}  // namespace sluice::server

// Each scan's counts and verdicts.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "history/baselines.h"
#include "history/results.h"
#include "history/table_scan.h"
#include "sluice/history.h"

namespace sluice::history {

struct ScannedTable {
  Lineage lineage;
  int64_t scan = 0;
  Role role = Role::Checked;
  std::string name;
  uint64_t rows = 0;
  bool was_read = false;
  int64_t failed_checks = 0;
  bool gate_open = false;
  Standing standing = Standing::None;
  std::string batch;
};

/// Returns its number, which is the next unless one is given.
int64_t add_scan(const Database& database, std::optional<int64_t> id, const std::string& started_at);
/// Throws Error if there is none of this number.
void require_scan(const Database& database, int64_t scan);

/// Gives each check its `trend`, by its `id`, from the table's last `most` scans up to and including `last`.
void add_trends_up_to(const Database& database, const Lineage& lineage, int64_t last, int64_t most,
                      const Reader& reader, std::vector<CheckResult>& checks);
/// Gives each check its `trend` from the scans before this one, and its `failing_since`.
void add_past(const Database& database, const Lineage& lineage, int64_t scan, TableScan& table);

/// Replaces what the scan has of that table. Its checks have their past. `position` is among the run's tables.
void store_counts(const Database& database, int64_t lineage, int64_t scan, size_t position, const TableScan& table,
                  const Result& run);

/// In the run's order, and in any env.
std::vector<ScannedTable> tables_of_scan(const Database& database, int64_t scan, const Scope& scope);
/// The last scan with one of the scope's tables, or of its runs that had none.
std::optional<int64_t> last_scan(const Database& database, const Scope& scope);
PastScans past_scans(const Database& database, const Scope& scope, int64_t most);

/// The listed checks of a scan, with what their counts tell.
std::vector<CheckResult> counted_checks(const Database& database, int64_t lineage, int64_t scan);

}  // namespace sluice::history

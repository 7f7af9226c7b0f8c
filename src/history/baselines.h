// The counts that `max_change` compares with.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "history/table_scan.h"

namespace sluice::history {

/// Whether a stored count is part of a baseline.
enum class Standing {
  /// Its gate was closed, its table was empty, it was waived, or it repeats the last.
  None = 0,
  Passed = 1,
  /// Baselines start here.
  Accepted = 2,
};

/// Twins count the same rows, so a check keeps its baseline when one is added or taken away.
std::string baseline_key(const std::string& check_id);

/// The last 10 counts before the scan `before`, back to the last accepted one: the table's rows, or if `check_id` is
/// not empty, what that check observed.
std::vector<uint64_t> baseline(const Database& database, int64_t lineage, const std::string& check_id, int64_t before);

/// The same from the last scan of each batch before this one. Its own is there only if it was accepted.
std::vector<uint64_t> baseline_of_batch(const Database& database, int64_t lineage, const std::string& check_id,
                                        const std::string& batch);

/// Whether the last scan of the table's batch was accepted, and had this count. `key` is as below.
bool was_accepted_in_batch(const Database& database, int64_t lineage, const TableScan& table, const std::string& key,
                           uint64_t count);

/// Whether a count would only repeat its baseline's last, because a service has scanned data that had not changed.
/// `key` is from baseline_key(), or empty for the table's rows.
bool repeats_baseline(const Database& database, int64_t lineage, int64_t scan, const TableScan& table,
                      const std::string& key, uint64_t count);

/// Makes a scan the start of the baselines of those of its tables that had rows, whether or not its gate was open.
/// Returns their names.
std::vector<std::string> accept(const Database& database, int64_t scan, const Scope& scope);

}  // namespace sluice::history

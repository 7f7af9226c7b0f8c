// What a scan does to a table's anomalies: it opens some, adds to others, and resolves those whose checks pass.
#pragma once

#include <cstdint>
#include <vector>

#include "history/present.h"
#include "history/row_identity.h"
#include "history/table_scan.h"

namespace sluice::history {

/// What became of one check's anomalies. Where it has a Shape Anomaly, its rows are only examples, and other examples
/// are no news, so they are left out of `opened` and `returned`.
struct Movement {
  std::vector<int64_t> opened;
  std::vector<int64_t> returned;
  /// All that the scan found.
  std::vector<int64_t> found;
  uint64_t resolved = 0;
  std::vector<int64_t> some_resolved;
};

/// Gives each of the table's anomalies its `id`, and each failing check its `triage`. Returns a Movement for each
/// check. `lineage` still has the `row_masks` of the scan before.
std::vector<Movement> track_anomalies(const Database& database, const Lineage& lineage, int64_t scan, TableScan& table,
                                      OuterKey& outer_key, const Present& present);

}  // namespace sluice::history

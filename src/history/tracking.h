// What a scan does to a table's anomalies: it opens some, adds to others, and resolves those whose checks pass.
#pragma once

#include <cstdint>
#include <vector>

#include "history/present.h"
#include "history/row_identity.h"
#include "history/table_scan.h"
#include "result/change.h"

namespace sluice::history {

/// Gives each of the table's anomalies its `id`, and each failing check its `triage`. Returns what is news.
/// `lineage` still has the `row_masks` of the scan before.
std::vector<Change> track_anomalies(const Database& database, const Lineage& lineage, int64_t scan, TableScan& table,
                                    OuterKey& outer_key, const Present& present);

}  // namespace sluice::history

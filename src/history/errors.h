// What could not run. An error is no anomaly, but its start and its end are news.
#pragma once

#include <cstdint>
#include <vector>

#include "history/table_scan.h"
#include "result/change.h"

namespace sluice::history {

/// The end of an error is told only if what could not run now passes. `gate_open` is that for a whole run.
std::vector<Change> track_errors(const Database& database, int64_t lineage, const TableScan& table, bool gate_open);

}  // namespace sluice::history

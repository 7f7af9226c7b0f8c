// Puts the chosen batches of a run's tables into scans.
#pragma once

#include <list>
#include <vector>

#include "series/batch_scan.h"

namespace sluice {

/// In the order of their batches. Tables that share a variable are checked together, so that one may refer to another.
/// Throws Error if batches were asked for that no table has.
std::vector<PlannedScan> schedule_scans(std::list<TableInSeries>& tables, const Options& options);

}  // namespace sluice

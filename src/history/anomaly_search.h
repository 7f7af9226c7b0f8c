// Finds the anomalies that a query means. It takes time for each group of them, and none for each anomaly that is not
// on the page or before it.
#pragma once

#include <cstdint>
#include <vector>

#include "history/anomaly_groups.h"
#include "history/lineages.h"
#include "history/owners.h"
#include "sluice/history.h"

namespace sluice::history {

struct FoundAnomalies {
  /// Of the page that was asked for, in its order.
  std::vector<int64_t> ids;
  uint64_t total = 0;
};

/// Among those of `lineages`. Only a query with an owner needs `owners`. Throws Error for a bad limit or offset.
FoundAnomalies find_anomalies(const Database& database, const std::vector<Lineage>& lineages, const AnomalyQuery& query,
                              const Owners& owners = {});

}  // namespace sluice::history

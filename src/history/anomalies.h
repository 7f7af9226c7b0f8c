// Anomalies, as people look them up.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "history/results.h"
#include "sluice/history.h"

namespace sluice::history {

/// Those of any tables, with no rows and no warning.
AnomalyPage anomalies_of(const Database& database, const std::vector<Lineage>& lineages, const AnomalyQuery& query,
                         const Reader& reader);

AnomalyPage list_anomalies(const Database& database, const Scope& scope, const AnomalyQuery& query,
                           const Reader& reader);

/// In any env, and with no timeline. Throws Error for one that is not there, or is of another suite or table.
std::vector<TrackedAnomaly> anomalies_numbered(const Database& database, const std::vector<int64_t>& ids,
                                               const Scope& scope, const Reader& reader);

/// Calls `change` once for each, and returns them as they then are, with no rows.
std::vector<TrackedAnomaly> change_anomalies(const Database& database, std::vector<int64_t> ids, const Scope& scope,
                                             const Reader& reader, const std::function<void(int64_t)>& change);

}  // namespace sluice::history

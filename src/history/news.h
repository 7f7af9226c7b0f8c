// What a scan tells that the ones before did not. It is decided check by check, so that a gate that closes is always
// told of, whichever anomalies a report happens to show.
#pragma once

#include <cstdint>
#include <vector>

#include "history/present.h"
#include "history/tracking.h"
#include "result/change.h"

namespace sluice::history {

/// `movements` are from track_anomalies(), or empty if the table has an error. A check whose waiver has ended gets a
/// note that says so.
std::vector<Change> news_of(const Database& database, int64_t lineage, int64_t scan, TableScan& table,
                            const std::vector<Movement>& movements, const Present& present);

/// Of the error of a whole run. One may lie in publishing, so it is over only when the same job opens the gate.
std::vector<Change> news_of_run(const Database& database, int64_t lineage, const std::string& job, const Result& run);

}  // namespace sluice::history

// Measures that have a Grouping.
//
// During the scan, each thread numbers the first groups that it meets, and counts in them. The other rows are deferred
// to partitions, which spill as those of keys do. Afterwards the groups are merged and judged a partition at a time.
#pragma once

#include <memory>
#include <vector>

#include "exec/native/groups/grouped_rows.h"
#include "exec/native/job.h"

namespace sluice {

/// How many times one may fill JobSetting::key_quota for each table that it groups, besides what its kind does.
inline constexpr uint64_t kKeyStoresOfGroups = 2;

/// A job for each, which it must outlive. Those that group one table by the same keys share the work, so each must be
/// given every batch.
std::vector<std::unique_ptr<Job>> grouped_jobs_for(const std::vector<MeasureToTake>& measures);

}  // namespace sluice

// A measure that has a Grouping.
//
// During the scan, each thread numbers the groups that it meets, and counts in them. Rows that it cannot count yet go
// to partitions, which spill as those of keys do. Afterwards the groups are merged and judged a partition at a time.
#pragma once

#include <memory>

#include "exec/native/groups/group_numbering.h"
#include "exec/native/job.h"

namespace sluice {

/// How many times it may fill JobSetting::key_quota for each table that it groups, besides what its kind does.
inline constexpr uint64_t kKeyStoresOfGroups = 2;

/// The measure must outlive its job.
std::unique_ptr<Job> grouped_job_for(const Measure& measure, const JobSetting& setting, SharedNumberings& numberings);

}  // namespace sluice

// A Sequence brings each group's rows together anyway, so it need not be wrapped in a job that does so again.
#pragma once

#include <memory>

#include "exec/native/job.h"

namespace sluice {

/// Whether it is a Sequence with groups, none of which come from another table.
bool judges_its_own_groups(const Measure& measure);

/// For such a measure, which must outlive its job.
std::unique_ptr<Job> job_that_judges_its_groups(const Measure& measure, const JobSetting& setting);

}  // namespace sluice

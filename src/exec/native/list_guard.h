#pragma once

#include <memory>

#include "exec/native/job.h"

namespace sluice {

/// In JSON, only the values tell whether a column holds lists or objects. Gives a job that does the work of `job`, and
/// ends in an error if it met one where the measure needs a single value.
std::unique_ptr<Job> guard_against_lists(std::unique_ptr<Job> job, const Measure& measure);

}  // namespace sluice

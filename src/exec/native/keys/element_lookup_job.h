#pragma once

#include <memory>

#include "exec/native/job.h"

namespace sluice {

/// For a Lookup whose one key is an EachElement. A row fails once, however many of its elements do.
std::unique_ptr<Job> element_lookup_job(const Lookup& lookup, const ExprPtr& filter, const JobSetting& setting);

}  // namespace sluice

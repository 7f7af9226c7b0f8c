// The first stage: from a suite's text to what is going to be measured.
#pragma once

#include <vector>

#include "context/run_context.h"
#include "plan/planner.h"
#include "sluice/run.h"

namespace sluice {

/// Loads the suite and opens the data, but reads no row. Throws Error if the run cannot start.
PlannedSuite plan_run(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options,
                      const RunRequest& request, const RunContext& context);

}  // namespace sluice

// The first stage: from a loaded suite to what is going to be measured.
#pragma once

#include <vector>

#include "context/run_context.h"
#include "gate/references.h"
#include "gate/scan_terms.h"
#include "plan/plan_suite.h"
#include "sluice/run.h"

namespace sluice {

/// Opens the data, but reads no row. Throws Error if the run cannot start.
PlannedSuite plan_run(LoadedSuite loaded, const References& references, const MasksByTable& masks,
                      const Options& options, const RunRequest& request, const ScanTerms& terms,
                      const RunContext& context);

}  // namespace sluice

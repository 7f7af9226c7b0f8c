// A run of a suite, which is one scan unless one of its tables has `batch`. Every interface goes through this.
#pragma once

#include "gate/gate.h"

namespace sluice {

/// As run_gate(). A run of batches has rows only if it made one scan, and a scan of it that fails is one of its
/// results.
FinishedRun run_any(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options,
                    const RunRequest& request, const ScanTerms& terms = {});

}  // namespace sluice

// The result of a run that fails as a whole. sluice/run.h declares the rest.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gate/scan_terms.h"
#include "sluice/run.h"

namespace sluice {

inline constexpr std::string_view kOutOfMemory = "out of memory; a lower --memory-limit keeps more keys on disk";

/// `result` as it stood when the run failed, less what it says of commits that were never made.
Result as_failure(Result result, const std::string& why, const std::vector<Written>& committed);

/// record_failure(), for a run on any terms. Only one that is not a service's was to be given its data.
std::vector<std::string> record_failure(const Suite& suite, const Options& options, const ScanTerms& terms,
                                        const std::string& why);

}  // namespace sluice

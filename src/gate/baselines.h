// What the history gives a run's checks to be judged by.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "gate/table_scans.h"
#include "history/present.h"
#include "history/row_identity.h"
#include "judge/baselines.h"

namespace sluice {

/// Gives the suite's tables what version 1 stored of them under `old_key`.
void adopt_old_scans(const history::Database& database, const SuiteIdentity& identity, const std::string& old_key,
                     const PlannedSuite& suite);

/// From the scans before this one, which may have no number yet.
Baselines stored_baselines(const history::Database& database, const SuiteIdentity& identity, const PlannedSuite& suite,
                           std::optional<int64_t> scan, const history::Present& present, history::OuterKey& outer_key);

/// With no history, each check that needs one has an error, and none has a waiver.
Baselines baselines_lacking(const PlannedSuite& suite, const std::string& problem);

}  // namespace sluice

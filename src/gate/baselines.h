// What the history gives a run's checks to be judged by.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "gate/table_scans.h"
#include "history/present.h"
#include "judge/baselines.h"

namespace sluice {

/// Gives the suite's tables what version 1 stored of them under `old_key`.
void adopt_old_scans(const history::Database& database, const SuiteIdentity& identity, const std::string& old_key,
                     const PlannedSuite& suite);

/// From the scans before the one numbered `before`.
Baselines stored_baselines(const history::Database& database, const SuiteIdentity& identity, const PlannedSuite& suite,
                           int64_t before, const history::Present& present);

/// With no history, each check that needs one has an error, and none has a waiver.
Baselines baselines_lacking(const PlannedSuite& suite, const std::string& problem);

}  // namespace sluice

// The stage that makes sure that a reader would find, in what is published, just the rows that passed.
#pragma once

#include "gate/output_plan.h"
#include "gate/quarantine.h"

namespace sluice {

/// The quarantine, in which each Quarantined check has failed if taking its rows out would spoil the rest. Throws Error
/// for a table that would not read back although no row is taken out. It writes to no destination.
Quarantine confirm_read_back(const PlannedSuite& suite, Quarantine quarantine, const OutputPlan& outputs,
                             const Options& options, const Resources& resources);

}  // namespace sluice

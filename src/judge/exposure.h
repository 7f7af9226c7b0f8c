// What a check's result gives away, so that a history can hide it once the suite and the data are gone.
#pragma once

#include "judge/verdict.h"
#include "plan/planner.h"

namespace sluice {

Exposure exposure_of(const PlannedSuite& suite, const PlannedTable& table, const PlannedCheck& check,
                     const Verdict& verdict, const Evidence& evidence);

}  // namespace sluice

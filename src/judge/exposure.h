// What a check's result gives away, so that a history can hide it once the suite and the data are gone.
#pragma once

#include "judge/verdict.h"
#include "plan/planner.h"

namespace sluice {

Exposure exposure_of(const PlannedTable& table, const PlannedCheck& check, const Verdict& verdict,
                     const Evidence& evidence);

/// An error from reading rows, less what it has in quotes, as a database repeats the value that it stumbled on.
std::string without_quotations(std::string error);

}  // namespace sluice

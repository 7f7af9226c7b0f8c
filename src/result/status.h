#pragma once

#include <array>

#include "sluice/result.h"

namespace sluice {

/// Every status, the gravest first.
inline constexpr std::array kStatuses = {Status::Failed, Status::Error,  Status::Quarantined, Status::Waived,
                                         Status::Warned, Status::NoRows, Status::Learning,    Status::Passed};

/// Whether anyone has done anything about it.
inline bool is_looked_at(const Triage& triage) { return triage.status != "active" || !triage.assignee.empty(); }

}  // namespace sluice

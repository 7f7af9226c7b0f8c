// Waivers, wherever they are seen, granted or revoked.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "report/templates.h"
#include "server/past/triage.h"

namespace sluice::server {

/// For files/waiver_row.html.
View waiver_view(const Workspace& workspace, const GrantedWaiver& granted, const User& user);

/// For files/check_waiver.html: the check's waiver, if `in_force` has one, and the way to grant one, if the user may.
/// `batch` is that of the check's result, or empty.
View check_waiver_view(const Workspace& workspace, const TableKey& table, const CheckOverTime& check,
                       const std::string& batch, const std::vector<GrantedWaiver>& in_force, const User& user);

}  // namespace sluice::server

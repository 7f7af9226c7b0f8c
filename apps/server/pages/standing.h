// How a table stands, as the overview and its own page both tell it.
#pragma once

#include <nlohmann/json.hpp>

#include "report/templates.h"
#include "server/past/tables.h"

namespace sluice::server {

/// Why its gate is as it is, and the scan that says so.
View standing_view(const TableState& table);

/// The served suite's error, if it has one, and the scans that the service has yet to finish.
View notices_view(const Workspace& workspace);

/// Whether there is a table that the service can scan.
bool can_scan_any(const Workspace& workspace);

}  // namespace sluice::server

// The lists that have a page of their own, and stand in other pages too.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "report/templates.h"
#include "server/past/scans.h"
#include "server/past/triage.h"

namespace sluice::server {

/// `Record` or `Shape`.
const char* name_of(Anomaly::Type type);

struct AnomalyColumns {
  bool names_tables = false;
  bool can_select = false;
};

/// Null if there are none.
View anomaly_list_view(const Workspace& workspace, const std::vector<TrackedAnomaly>& anomalies,
                       AnomalyColumns columns);

/// The first few open anomalies of a table, or of one of its checks, and the way to the rest.
View open_anomalies_view(const Workspace& workspace, const TableKey& table, const std::string& check = "");

std::string url_of_anomalies(const TableKey& table, const std::string& check = "");

/// Who asked for a scan. Empty if the service was not asked.
std::string starter_of(const ScanSummary& scan);

}  // namespace sluice::server

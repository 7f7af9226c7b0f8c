// A monitor's figures, each charted in the band in which it was expected.
#pragma once

#include <nlohmann/json.hpp>

#include "report/templates.h"
#include "server/past/tables.h"

namespace sluice::server {

/// For files/figure_charts.html. Null unless the check is a monitor that has seen something.
View figure_charts_view(const Workspace& workspace, const TableKey& table, const CheckResult& check);

}  // namespace sluice::server

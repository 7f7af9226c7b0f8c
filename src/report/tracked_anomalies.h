// What render() chooses among for the anomalies of a history.
#pragma once

#include <string>

#include "sluice/history.h"

namespace sluice {

std::string anomalies_as_text(const AnomalyPage& anomalies, const Terminal& terminal);
std::string anomalies_as_json(const AnomalyPage& anomalies);

/// These add its rows and its timeline.
std::string anomaly_as_text(const TrackedAnomaly& anomaly, const Terminal& terminal);
std::string anomaly_as_json(const TrackedAnomaly& anomaly);

}  // namespace sluice

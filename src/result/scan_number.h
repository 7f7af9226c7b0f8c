// An anomaly's description ends with its scan's number, which is known last.
#pragma once

#include <cstdint>
#include <string>

#include "sluice/result.h"

namespace sluice {

std::string during_scan(const std::string& description, int64_t scan, const std::string& batch);
void name_scan_in_anomalies(Result& result);

}  // namespace sluice

#include "result/scan_number.h"

#include "base/fail.h"

namespace sluice {

std::string during_scan(const std::string& description, int64_t scan, const std::string& batch) {
  return format("{} during {} scan #{}", description, batch.empty() ? "full" : "incremental", scan);
}

void name_scan_in_anomalies(Result& result) {
  for (TableResult& table : result.tables) {
    for (Anomaly& anomaly : table.anomalies)
      anomaly.description = during_scan(anomaly.description, result.scan.id, result.scan.batch);
  }
}

}  // namespace sluice

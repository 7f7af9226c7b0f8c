#include "report/tracked_anomalies.h"

#include "report/listing.h"

namespace sluice {

std::string render(const AnomalyPage& page, Format format, const Terminal& terminal) {
  return lists_as_json(format) ? anomalies_as_json(page) : anomalies_as_text(page, terminal);
}

std::string render(const TrackedAnomaly& anomaly, Format format, const Terminal& terminal) {
  return lists_as_json(format) ? anomaly_as_json(anomaly) : anomaly_as_text(anomaly, terminal);
}

}  // namespace sluice

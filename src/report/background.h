// The wording of what stands behind a verdict: its explanation, its waiver, who has looked, and who ran the scan.
// All of it holds users' text, which each format must escape.
#pragma once

#include <string>
#include <vector>

#include "sluice/result.h"

namespace sluice {

/// `commonest status: lost ×398, held ×12` and `all 412 are in partner=acme`, or fewer lines.
std::vector<std::string> explanation_lines(const CheckResult& check);
/// `waived by ann until 2027-01-06T00:00:00Z: known gap`. Empty if it has no waiver.
std::string waiver_of(const CheckResult& check);
/// `anomaly 12, acknowledged, assigned to ann`. Empty if it has no anomaly in a history.
std::string triage_of(const CheckResult& check);
/// `run by ann on etl-3, suite shop, digest 3f2a9c01d4e7, env prod, with DAY=2027-01-04`. Empty unless the scan was
/// read from a history.
std::string origin_of(const ScanInfo& scan);

}  // namespace sluice

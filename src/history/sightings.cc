#include "history/sightings.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "base/text.h"

namespace sluice::history {

Outcome outcome_of(const CheckResult& check) {
  if (check.status == Status::Failed) return Outcome::Closed;
  if (check.waiver) return Outcome::Waived;
  return check.status == Status::Quarantined ? Outcome::Quarantined : Outcome::Warned;
}

std::vector<Sighting> sightings_in(const Database& database, const TableScan& table, const MaskedFields& masks,
                                   OuterKey& outer_key) {
  const TableResult& result = table.result;
  if (result.anomalies.empty()) return {};
  std::unordered_map<std::string_view, size_t> positions;
  for (size_t i = 0; i < result.checks.size(); ++i) positions[result.checks[i].name] = i;
  RowIdentities identities(database, outer_key, masks);

  std::vector<Sighting> sightings;
  for (size_t i = 0; i < result.anomalies.size(); ++i) {
    Sighting& sighting = sightings.emplace_back();
    std::vector<std::string> ids;
    for (const FailedCheck& failed : result.anomalies[i].failed_checks) {
      const size_t position = positions.at(failed.check);
      sighting.checks.push_back(position);
      sighting.outcome = std::max(sighting.outcome, outcome_of(result.checks[position]));
      ids.push_back(result.checks[position].id);
    }
    std::ranges::sort(ids);
    sighting.check_ids = join(ids, ",");
    if (result.anomalies[i].type == Anomaly::Type::Record) {
      sighting.identity = identities.next(sighting.check_ids, table.rows.at(i));
    } else {
      sighting.identity = sighting.check_ids;
      sighting.failed_rows = result.checks[sighting.checks.at(0)].failed_rows.value_or(0);
    }
  }
  return sightings;
}

}  // namespace sluice::history

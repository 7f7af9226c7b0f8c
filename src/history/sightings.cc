#include "history/sightings.h"

#include <algorithm>
#include <unordered_map>

#include "base/text.h"

namespace sluice::history {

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
      ids.push_back(result.checks[position].id);
    }
    std::ranges::sort(ids);
    sighting.check_ids = join(ids, ",");
    const bool is_record = result.anomalies[i].type == Anomaly::Type::Record;
    sighting.identity = is_record ? identities.next(sighting.check_ids, table.rows.at(i)) : sighting.check_ids;
  }
  return sightings;
}

}  // namespace sluice::history

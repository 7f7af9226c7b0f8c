#include "history/anomaly_groups.h"

#include "base/digest.h"

namespace sluice::history {

void add_to_group(const Database& database, const AnomalyGroup& group, int64_t more) {
  const auto of_group = [&](std::string_view sql, const auto&... values) {
    database(sql, group.lineage, to_string(group.status), stable_digest(group.check_ids), group.is_record,
             group.assignee, values...);
  };
  of_group(R"(
    INSERT INTO anomaly_groups VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
    ON CONFLICT (lineage, status, check_set, is_record, assignee) DO UPDATE SET anomalies = anomaly_groups.anomalies + ?7)",
           group.check_ids, more);
  if (more >= 0) return;
  of_group(R"(
    DELETE FROM anomaly_groups
    WHERE lineage = ?1 AND status = ?2 AND check_set = ?3 AND is_record = ?4 AND assignee = ?5 AND anomalies = 0)");
}

std::vector<CountedGroup> all_groups(const Database& database) {
  std::vector<CountedGroup> groups;
  for (const Row& row : database(
           "SELECT lineage, status, check_ids, is_record, assignee, anomalies FROM anomaly_groups ORDER BY 1, 2")) {
    groups.push_back({{row.number(0), anomaly_status_named(row.text(1)), row.text(2), row.truth(3), row.text(4)},
                      static_cast<uint64_t>(row.number(5))});
  }
  return groups;
}

}  // namespace sluice::history

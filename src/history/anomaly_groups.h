// Anomalies are counted in groups as they change, so that a list, however it is narrowed, never counts them itself.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "history/database.h"
#include "sluice/history.h"

namespace sluice::history {

/// All that a list can be narrowed by.
struct AnomalyGroup {
  int64_t lineage = 0;
  AnomalyStatus status = AnomalyStatus::Active;
  /// Sorted, with commas between.
  std::string check_ids;
  bool is_record = false;
  std::string assignee;
};

struct CountedGroup {
  AnomalyGroup group;
  uint64_t anomalies = 0;
};

/// For whoever adds or changes anomalies. `more` may be negative.
void add_to_group(const Database& database, const AnomalyGroup& group, int64_t more);

/// Those that are not empty, in the order of their lineages and statuses.
std::vector<CountedGroup> all_groups(const Database& database);

}  // namespace sluice::history

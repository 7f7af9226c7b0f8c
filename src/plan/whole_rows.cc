#include "plan/whole_rows.h"

#include <algorithm>

namespace sluice {

bool has_whole_rows_read(const PlannedTable& table, const std::vector<PlannedTable>& all) {
  for (const PlannedTable& owner : all) {
    const auto reads_them = [&](const Measure& measure) {
      if (!measure.is<Match>() && !measure.is<Query>()) return false;
      return (measure.is<Match>() && &owner == &table) ||
             std::ranges::count(measure.table_names(), table.spec.name) > 0;
    };
    const auto has_such_a_measure = [&](const Check& check) {
      return std::ranges::any_of(check.claim.measures, reads_them);
    };
    if (std::ranges::any_of(owner.spec.checks, has_such_a_measure)) return true;
  }
  return false;
}

}  // namespace sluice

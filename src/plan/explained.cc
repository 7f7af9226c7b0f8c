#include "plan/explained.h"

#include <algorithm>

namespace sluice {
namespace {

bool any_is_masked(const std::vector<ExprPtr>& expressions, const Masks& masks) {
  if (masks.empty()) return false;
  const auto is_masked = [&](const std::string& name) { return masks.touches(name); };
  return std::ranges::any_of(expressions,
                             [&](const ExprPtr& expr) { return std::ranges::any_of(column_names(expr), is_masked); });
}

bool reads_masked_field(const PlannedSuite& suite, const Measure& measure) {
  if (any_is_masked(measure.expressions(), suite.tables[measure.table].masks)) return true;
  return std::ranges::any_of(measure.others(), [&](const OtherTable* other) {
    return any_is_masked(other->expressions(), suite.tables[other->position].masks);
  });
}

}  // namespace

bool is_explained(const PlannedSuite& suite, const PlannedCheck& check) {
  return suite.max_source_records > 0 && check.error.empty() && check.check->rule->scope != Rule::Scope::Table;
}

std::set<size_t> measures_with_values_to_show(const PlannedSuite& suite) {
  std::set<size_t> positions;
  for (const PlannedTable& table : suite.tables) {
    for (const PlannedCheck& check : table.checks) {
      if (!is_explained(suite, check)) continue;
      const Measure& measure = suite.plan.measures[check.measures[0]];
      if (!bad_value_parts(measure).empty() && !reads_masked_field(suite, measure)) positions.insert(check.measures[0]);
    }
  }
  return positions;
}

}  // namespace sluice

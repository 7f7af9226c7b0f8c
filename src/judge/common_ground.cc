#include "judge/common_ground.h"

#include <algorithm>

#include "judge/concentration.h"
#include "plan/explained.h"
#include "sluice/error.h"

namespace sluice {
namespace {

BadValues bad_values_of(const Plan& plan, size_t position, const Metric& metric, const ScanMetrics& whole,
                        const Resources& resources) {
  if (!plan.counts_bad_values.contains(position)) return {};
  const bool is_from_database = metric.failed_by_part.empty();
  if (!is_from_database) return metric.bad_values;
  // A verdict on what quarantine leaves is of other rows than the plan's.
  if (&metric != &whole.measures[position]) return {};
  const Measure& measure = plan.measures[position];
  try {
    return plan.tables[measure.table].table->remote()->bad_values(plan, measure, metric, resources);
  } catch (const Error&) {
    return {};
  }
}

/// Whether they say only that a value is missing, as the message of such a rule as `not_empty` does.
bool are_only_missing(const BadValues& values, const Measure& measure) {
  const auto is_missing_cell = [](const Cell& cell) { return cell.kind == Cell::Kind::Missing; };
  return measure.is<Predicate>() && values.size() == 1 && std::ranges::all_of(values[0].cells, is_missing_cell);
}

}  // namespace

std::optional<Explanation> explanation_of(const PlannedSuite& suite, const PlannedCheck& check, const Verdict& verdict,
                                          const ScanMetrics& whole, const Resources& resources) {
  if (!is_explained(suite, check) || !verdict.has_failing_rows()) return std::nullopt;
  const Measure& measure = suite.plan.measures[check.measures[0]];
  const Metric& metric = *verdict.metrics[0];

  Explanation explanation{.values = bad_values_of(suite.plan, check.measures[0], metric, whole, resources)};
  if (are_only_missing(explanation.values, measure)) explanation.values.clear();
  if (!explanation.values.empty()) {
    for (const ExprPtr& part : bad_value_parts(measure)) explanation.fields.push_back(column_names(part).at(0));
  }
  const std::vector<uint64_t>& rows_by_part = whole.tables[measure.table].rows_by_part;
  if (const auto found = concentration_of(suite.tables[measure.table], measure, metric, rows_by_part)) {
    explanation.place = found->place;
    explanation.rows_in_place = found->failed;
  }
  if (explanation.values.empty() && explanation.place.empty()) return std::nullopt;
  return explanation;
}

}  // namespace sluice

#include "plan/group_test.h"

#include <algorithm>
#include <limits>

#include "suite/tolerance.h"

namespace sluice {
namespace {

GroupTest test_of_rows(const Check& check) {
  return [tolerance = RowTolerance(check)](std::span<const Metric> metrics) -> std::optional<double> {
    const Metric& rows = metrics[0];
    if (tolerance.allows(rows)) return std::nullopt;
    const auto failed = static_cast<double>(rows.failed);
    return tolerance.coverage ? failed / static_cast<double>(rows.asserted) : failed;
  };
}

GroupTest test_of_figures(const PlannedCheck& planned, const Locale& locale, const Value& now) {
  const Claim& claim = planned.check->claim;
  const size_t lists = claim.measures[0].grouping->other_lists_groups ? 1 : 0;
  return [distance_of = claim.distance, is_masked = planned.masked, lists, locale,
          now](std::span<const Metric> metrics) -> std::optional<double> {
    metrics = metrics.first(metrics.size() - lists);
    if (std::ranges::any_of(metrics, [](const Metric& metric) { return metric.unreadable > 0; }))
      return std::numeric_limits<double>::infinity();
    const std::optional<double> distance = distance_of({metrics, locale, now});
    if (!distance) return std::nullopt;
    // The order of the worst groups would be that of their masked figures.
    return is_masked ? 0 : *distance;
  };
}

GroupTest needing_rows(GroupTest test) {
  return [test = std::move(test)](std::span<const Metric> metrics) -> std::optional<double> {
    const std::optional<double> distance = test(metrics);
    if (distance || metrics[0].asserted > 0) return distance;
    return std::numeric_limits<double>::infinity();
  };
}

bool reads_masked(const PlannedTable& table, const ExprPtr& expr) {
  return std::ranges::any_of(column_names(expr), [&](const std::string& name) { return table.masks.touches(name); });
}

bool has_masked_value(const PlannedSuite& suite, const Measure& measure) {
  return reads_masked(suite.tables[measure.table], measure.value());
}

}  // namespace

GroupTest group_test_of(const PlannedCheck& check, const Locale& locale, const Value& now) {
  const bool counts_rows = check.check->rule->scope != Rule::Scope::Table;
  GroupTest test = counts_rows ? test_of_rows(*check.check) : test_of_figures(check, locale, now);
  return check.check->require_rows == true ? needing_rows(std::move(test)) : test;
}

bool is_masked_key(const PlannedSuite& suite, const Measure& measure, size_t part) {
  const Grouping& grouping = *measure.grouping;
  if (reads_masked(suite.tables[measure.table], grouping.keys[part])) return true;
  return grouping.other && reads_masked(suite.tables[grouping.other->position], grouping.other->keys[part]);
}

bool seeks_rows_of_worst(const PlannedSuite& suite, const Check& check, const Measure& measure) {
  // A database may log its queries.
  for (size_t part = 0; part < measure.grouping->keys.size(); ++part) {
    if (is_masked_key(suite, measure, part)) return false;
  }
  return RowTolerance(check).allows_any();
}

bool has_masked_figures(const PlannedSuite& suite, const Measure& measure) {
  if (!measure.grouping) return has_masked_value(suite, measure);
  const Grouping& grouping = *measure.grouping;
  return std::ranges::any_of(grouping.parts(measure),
                             [&](const Measure* part) { return has_masked_value(suite, *part); }) ||
         (grouping.other && has_masked_value(suite, grouping.measure_of_other()));
}

}  // namespace sluice

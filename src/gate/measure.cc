#include "gate/measure.h"

#include "measure/match.h"

namespace sluice {
namespace {

std::vector<const PlannedCheck*> checks_with_failed_rows(const PlannedTable& table, const ScanMetrics& metrics) {
  std::vector<const PlannedCheck*> failed;
  for (const PlannedCheck& check : table.checks) {
    if (!check.error.empty()) continue;
    const Metric& metric = metrics.measures[check.measures[0]];
    const bool finds_rows = check.check->rule->scope != Rule::Scope::Table || differences_in(metric) != nullptr;
    if (finds_rows && metric.failed > 0) failed.push_back(&check);
  }
  return failed;
}

}  // namespace

const std::string& MeasuredSuite::error_of(size_t table) const {
  const PlannedTable& planned = suite.tables[table];
  return planned.data ? metrics.tables[table].error : planned.error;
}

std::vector<Plan::Step> MeasuredSuite::failed_checks(size_t table) const {
  std::vector<Plan::Step> steps;
  for (const PlannedCheck* check : checks_with_failed_rows(suite.tables[table], metrics))
    steps.push_back({check->check->name, &suite.plan.measures[check->measures[0]]});
  return steps;
}

FailedRows MeasuredSuite::failed_rows(size_t table) const {
  FailedRows rows;
  for (const PlannedCheck* check : checks_with_failed_rows(suite.tables[table], metrics))
    rows.add(check->check->name, metrics.measures[check->measures[0]].failed_rows);
  return rows;
}

std::vector<FailedRows> MeasuredSuite::failed_rows() const {
  std::vector<FailedRows> all;
  for (size_t table = 0; table < suite.tables.size(); ++table) all.push_back(failed_rows(table));
  return all;
}

MeasuredSuite measure_suite(const PlannedSuite& suite, const Resources& resources) {
  return {suite, execute(suite.plan, resources)};
}

}  // namespace sluice

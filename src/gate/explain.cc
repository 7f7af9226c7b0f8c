#include "gate/explain.h"

#include "judge/common_ground.h"
#include "judge/explain.h"

namespace sluice {
namespace {

TableResult explain_table(const MeasuredSuite& input, size_t position, const std::vector<Verdict>& verdicts,
                          const Resources& resources, std::vector<Record>& rows) {
  const PlannedTable& table = input.suite.tables[position];
  TableResult result{.name = table.spec.name,
                     .source = table.source,
                     .rows = input.metrics.tables[position].rows,
                     .error = input.error_of(position)};
  if (result.error.empty()) {
    try {
      WordedTable worded = explain(input.suite, table, result.rows, verdicts, resources);
      result.notes = table.data->notes();
      result.checks = std::move(worded.checks);
      result.anomalies = std::move(worded.anomalies);
      rows = std::move(worded.rows);
      for (size_t i = 0; i < verdicts.size(); ++i)
        result.checks[i].explanation =
            explanation_of(input.suite, table.checks[i], verdicts[i], input.metrics, resources);
      return result;
    } catch (const Error& error) {
      result.error = error.what();
    }
  }
  for (size_t i = 0; i < verdicts.size(); ++i)
    result.checks.push_back(result_of(input.suite, table, table.checks[i], verdicts[i]));
  return result;
}

}  // namespace

Findings explain_run(const MeasuredSuite& input, const Verdicts& verdicts, const Resources& resources) {
  Findings found;
  Result& result = found.result;
  for (size_t i = 0; i < input.suite.tables.size(); ++i)
    result.tables.push_back(explain_table(input, i, verdicts[i], resources, found.rows.emplace_back()));
  result.success = is_open(verdicts) && result.errors().empty();
  return found;
}

}  // namespace sluice

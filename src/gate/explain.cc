#include "gate/explain.h"

#include "judge/common_ground.h"
#include "judge/explain.h"

namespace sluice {
namespace {

TableResult explain_table(const MeasuredSuite& input, size_t position, const std::vector<Verdict>& verdicts,
                          const Resources& resources) {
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
      for (size_t i = 0; i < verdicts.size(); ++i)
        result.checks[i].explanation =
            explanation_of(input.suite, table.checks[i], verdicts[i], input.metrics, resources);
      return result;
    } catch (const Error& error) {
      result.error = error.what();
    }
  }
  for (size_t i = 0; i < verdicts.size(); ++i) result.checks.push_back(result_of(*table.checks[i].check, verdicts[i]));
  return result;
}

}  // namespace

Result explain_run(const MeasuredSuite& input, const Verdicts& verdicts, const Resources& resources) {
  Result result;
  for (size_t i = 0; i < input.suite.tables.size(); ++i)
    result.tables.push_back(explain_table(input, i, verdicts[i], resources));
  result.success = is_open(verdicts) && result.errors().empty();
  return result;
}

}  // namespace sluice

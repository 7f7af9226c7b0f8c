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
                     .error = input.error_of(position),
                     .owner = table.spec.owner,
                     .tags = table.spec.tags};
  if (result.error.empty()) {
    try {
      WordedTable worded = explain(input.suite, table, result.rows, verdicts, resources);
      result.notes = table.data->notes();
      for (const std::string& check : table.spec.disabled_checks)
        result.notes.push_back("disabled, and not run: " + check);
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

void add_gate(const PlannedSuite& suite, const Gates& gates, size_t position, TableResult& table) {
  gates.withdraw_quarantine(position, table.checks);
  table.held_back_by = gates.held_from_outside(position);
  if (!suite.gates_each_table && table.held_back_by.empty()) return;
  table.success = gates.is_open(position);
  for (const size_t other : gates.holding_back(position)) table.held_back_by.push_back(suite.tables[other].spec.name);
}

}  // namespace

Findings explain_run(const MeasuredSuite& input, const Verdicts& verdicts, Gates gates, const Resources& resources) {
  Findings found{.gates = std::move(gates)};
  Result& result = found.result;
  for (size_t i = 0; i < input.suite.tables.size(); ++i) {
    result.tables.push_back(explain_table(input, i, verdicts[i], resources, found.rows.emplace_back()));
    if (!result.tables[i].error.empty()) found.gates.close(i);
  }
  for (size_t i = 0; i < result.tables.size(); ++i) add_gate(input.suite, found.gates, i, result.tables[i]);
  result.success = found.gates.all_are_open() && result.errors().empty();
  return found;
}

}  // namespace sluice

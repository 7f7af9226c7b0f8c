#include "gate/frames.h"

#include <algorithm>
#include <map>

#include "exec/sql/sql_source.h"
#include "yaml/node.h"

namespace sluice {
namespace {

/// Nothing if the run did not need that table.
std::optional<size_t> table_of(const Gate& gate, const Source& source) {
  const std::vector<PlannedTable>& tables = gate.suite().tables;
  const auto found =
      std::ranges::find(tables, &source, [](const PlannedTable& table) { return table.spec.source.get(); });
  return found != tables.end() ? std::optional<size_t>(found - tables.begin()) : std::nullopt;
}

}  // namespace

FrameRows frame_rows(const Gate& gate, const Source& source, bool set_aside) {
  const auto table = table_of(gate, source);
  if (!table) return {};
  const FailedRows faults = set_aside ? gate.set_aside()[*table] : gate.failing_rows()[*table];
  FrameRows rows;
  std::map<std::string, int32_t> numbers;
  const std::vector<RowId> ids = faults.rows().first();
  rows.positions.reserve(ids.size());
  rows.reasons.reserve(ids.size());
  rows.marks.resize(ids.empty() ? 0 : ids.back() / 8 + 1);
  for (const RowId row : ids) {
    const auto [known, is_new] = numbers.try_emplace(faults.checks_of(row), numbers.size());
    if (is_new) rows.reason_texts.push_back(known->first);
    rows.positions.push_back(static_cast<int64_t>(row));
    rows.reasons.push_back(known->second);
    rows.marks[row / 8] |= 1U << (row % 8);
  }
  return rows;
}

std::string flagged_sql(const Gate& gate, const Source& source, bool set_aside) {
  const auto table = table_of(gate, source);
  const Plan& plan = gate.suite().plan;
  std::vector<Plan::Step> steps;
  if (table && set_aside) steps = gate.set_aside_by(*table);
  if (table && !set_aside) {
    for (const auto& [check, measure] : gate.failed_checks(*table)) steps.push_back({check, &plan.measures[measure]});
  }
  return dynamic_cast<const SqlSource&>(source).flagged(plan, steps, set_aside);
}

Masks masks_of(const Gate& gate, const Source& source) {
  const auto table = table_of(gate, source);
  return table ? gate.suite().tables[*table].masks : Masks();
}

}  // namespace sluice

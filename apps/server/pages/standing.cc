#include "server/pages/standing.h"

#include <algorithm>

#include "base/assert.h"
#include "base/fail.h"
#include "base/list_of.h"
#include "history/jobs.h"
#include "report/format.h"
#include "server/editor/suite_checks.h"
#include "server/pages/parts.h"

namespace sluice::server {
namespace {

constexpr size_t kMostHoldersNamed = 5;

std::string reason_for(const TableInScan& scan) {
  const std::string checks = grouped(scan.failed_checks, "check");
  switch (scan.gate) {
    case Gate::Error:
      return scan.rows ? "A check could not run" : "It could not be read";
    case Gate::Closed:
      return scan.failed_checks > 0 ? checks + " did not hold" : "Its checks closed the gate";
    case Gate::Open:
      if (scan.was_held_back) return "It passed, but another table closed the gate";
      return scan.failed_checks > 0 ? format("It passed, though {} did not hold", checks) : "It passed";
    case Gate::Unscanned:
      return "It was not checked";
  }
  unreachable();
}

/// It leads to the last of them.
View failing_batches_view(const std::vector<BatchStanding>& failing) {
  constexpr size_t kMostBatchesNamed = 3;
  std::vector<std::string> names;
  for (const BatchStanding& batch : failing) names.push_back(batch.batch);
  const std::string reason = names.size() == 1 ? format("The batch {} is failing", names[0])
                                               : format("{} batches are failing: {}", grouped(names.size()),
                                                        list_of(names, kMostBatchesNamed));
  const std::optional<int64_t> scan = failing.back().scan;
  return {{"reason", reason}, {"scan", scan ? View(*scan) : View()}};
}

std::string first_error_of(const SuiteChecks& suite) {
  for (const TableChecks& table : suite.tables) {
    if (!table.error.empty()) return table.error;
  }
  return suite.state.error;
}

}  // namespace

View standing_view(const TableState& table) {
  if (table.failed_run)
    return {{"reason", "The last run failed before it got to this table"}, {"scan", *table.failed_run}};
  if (table.scans.empty()) return {{"reason", "Nothing is known of its data yet"}, {"scan", nullptr}};
  if (!table.failing_batches.empty()) return failing_batches_view(table.failing_batches);
  if (!table.batches.empty() && table.gate == Gate::Open)
    return {{"reason", "No batch is failing"}, {"scan", table.scans.back().scan}};
  const TableInScan& last = table.scans.back();
  std::string reason = table.gate == last.gate ? reason_for(last) : "The run failed after it checked this table";
  if (!table.held_back_by.empty()) reason += "; held back by " + list_of(table.held_back_by, kMostHoldersNamed);
  return {{"reason", reason}, {"scan", last.scan}};
}

View notices_view(const Workspace& workspace) {
  if (!workspace.has_suite()) return nullptr;
  const std::vector<history::Job> jobs = workspace.read([&](const Visit& visit) {
    return history::unfinished_jobs(visit.database, workspace.suite_key(), workspace.options().env);
  });
  View view{{"suite_error", lines_view(first_error_of(*checks_of_suite(workspace)))}, {"job", nullptr}};
  if (!jobs.empty())
    view["job"] = {{"id", jobs[0].id}, {"status", to_string(jobs[0].status)}, {"behind", jobs.size() - 1}};
  return view;
}

bool can_scan_any(const Workspace& workspace) {
  return workspace.has_suite() && std::ranges::any_of(workspace.suite()->tables, &SuiteState::Table::has_source);
}

}  // namespace sluice::server

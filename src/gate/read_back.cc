#include "gate/read_back.h"

#include "publish/read_back.h"
#include "publish/remainder.h"

namespace sluice {
namespace {

/// Empty if there is no such reason.
std::string why_rest_is_spoiled(const PlannedSuite& suite, const PlannedTable& table, const SetAside& set_aside,
                                const OutputPlan::OfTable& paths, const Options& options, const Resources& resources) {
  if (!paths.publish) return "";
  std::string unreadable = why_unreadable(table, set_aside.rows, set_aside.rows_left, paths.fields, resources);
  if (!unreadable.empty()) return unreadable;

  const OpenRequest reopening = open_request_for(table, suite.tables, {.resources = resources, .masks = options.mask});
  std::string difference = why_read_back_differs(table, *paths.publish, set_aside.rows, reopening);
  const bool no_check_to_blame = set_aside.rows.empty();
  if (!difference.empty() && no_check_to_blame) fail("cannot publish {}: {}", table.spec.name, difference);
  return difference;
}

}  // namespace

Quarantine confirm_read_back(const PlannedSuite& suite, Quarantine quarantine, const OutputPlan& outputs,
                             const Options& options, const Resources& resources) {
  for (const size_t table : quarantine.gates.open_tables()) {
    if (!quarantine.gates.is_open(table)) continue;
    const std::string reason = why_rest_is_spoiled(suite, suite.tables[table], quarantine.tables[table],
                                                   outputs.tables[table], options, resources);
    if (reason.empty()) continue;
    for (Verdict& verdict : quarantine.verdicts[table]) fail_if_quarantined(verdict, reason);
    quarantine.gates.close(table);
  }
  for (size_t table = 0; table < suite.tables.size(); ++table)
    quarantine.gates.withdraw_quarantine(table, quarantine.verdicts[table]);
  return quarantine;
}

}  // namespace sluice

#include "gate/read_back.h"

#include "publish/read_back.h"
#include "publish/remainder.h"

namespace sluice {

Verdicts confirm_read_back(const PlannedSuite& suite, const Quarantine& quarantine, const OutputPlan& outputs,
                           const Options& options, const Resources& resources) {
  if (!is_open(quarantine.verdicts)) return quarantine.verdicts;
  for (size_t i = 0; i < suite.tables.size(); ++i) {
    const OutputPlan::OfTable& paths = outputs.tables[i];
    if (!paths.publish) continue;
    const PlannedTable& table = suite.tables[i];
    const SetAside& set_aside = quarantine.tables[i];

    const std::string unreadable = why_unreadable(table, set_aside.rows, set_aside.rows_left, paths.fields, resources);
    if (!unreadable.empty()) return without_quarantine(quarantine.verdicts, unreadable);

    const OpenRequest reopening =
        open_request_for(table, suite.tables, {.resources = resources, .masks = options.mask});
    const std::string difference = why_read_back_differs(table, *paths.publish, set_aside.rows, reopening);
    if (difference.empty()) continue;
    const bool no_check_to_blame = set_aside.rows.empty();
    if (no_check_to_blame) fail("cannot publish {}: {}", table.spec.name, difference);
    return without_quarantine(quarantine.verdicts, difference);
  }
  return quarantine.verdicts;
}

}  // namespace sluice

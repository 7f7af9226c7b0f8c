#include "gate/read_back.h"

#include "publish/read_back.h"
#include "publish/remainder.h"

namespace sluice {
namespace {

/// Of the first table that has such a reason.
std::optional<std::string> why_rest_is_spoiled(const PlannedSuite& suite, const Quarantine& quarantine,
                                               const OutputPlan& outputs, const Options& options,
                                               const Resources& resources) {
  for (size_t i = 0; i < suite.tables.size(); ++i) {
    const OutputPlan::OfTable& paths = outputs.tables[i];
    if (!paths.publish) continue;
    const PlannedTable& table = suite.tables[i];
    const SetAside& set_aside = quarantine.tables[i];

    std::string unreadable = why_unreadable(table, set_aside.rows, set_aside.rows_left, paths.fields, resources);
    if (!unreadable.empty()) return unreadable;

    const OpenRequest reopening =
        open_request_for(table, suite.tables, {.resources = resources, .masks = options.mask});
    std::string difference = why_read_back_differs(table, *paths.publish, set_aside.rows, reopening);
    if (difference.empty()) continue;
    const bool no_check_to_blame = set_aside.rows.empty();
    if (no_check_to_blame) fail("cannot publish {}: {}", table.spec.name, difference);
    return difference;
  }
  return std::nullopt;
}

}  // namespace

Quarantine confirm_read_back(const PlannedSuite& suite, Quarantine quarantine, const OutputPlan& outputs,
                             const Options& options, const Resources& resources) {
  if (!is_open(quarantine.verdicts)) return quarantine;
  if (const std::optional<std::string> reason = why_rest_is_spoiled(suite, quarantine, outputs, options, resources))
    quarantine.verdicts = without_quarantine(std::move(quarantine.verdicts), *reason);
  return quarantine;
}

}  // namespace sluice

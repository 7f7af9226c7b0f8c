#include "gate/baselines.h"

#include "history/baselines.h"
#include "history/waivers.h"

namespace sluice {
namespace {

bool needs_history(const PlannedCheck& check) { return check.check->claim.needs_history && check.error.empty(); }

}  // namespace

void adopt_old_scans(const history::Database& database, const SuiteIdentity& identity, const std::string& old_key,
                     const PlannedSuite& suite) {
  for (const PlannedTable& table : suite.tables) {
    if (!table.spec.selected || !table.data) continue;
    const bool was_known_by_name = table.spec.named || old_key.empty();
    const history::LineageKey old{identity.env, old_key, was_known_by_name ? table.spec.name : "",
                                  history::LineageKey::Kind::FromVersion1};
    std::map<std::string, std::string> ids_by_name;
    for (const Check& check : table.spec.checks) ids_by_name[check.name] = check.spec.id;
    history::adopt(database, old, ids_by_name, identity.lineage_of(table));
  }
}

Baselines stored_baselines(const history::Database& database, const SuiteIdentity& identity, const PlannedSuite& suite,
                           int64_t before, const history::Present& present) {
  Baselines baselines;
  for (const PlannedTable& table : suite.tables) {
    const std::optional<history::Lineage> lineage = history::find_lineage(database, identity.lineage_of(table));
    if (!lineage) continue;
    const std::map<std::string, StandingWaiver> waivers =
        history::standing_waivers(database, lineage->id, reads_only_sources(suite, table), present);
    for (const PlannedCheck& check : table.checks) {
      const std::string& id = check.check->spec.id;
      if (waivers.contains(id)) baselines[&check].waiver = waivers.at(id);
      // Every scan knows the table's rows, so a check with no filter has a baseline from the day it is written.
      if (needs_history(check))
        baselines[&check].counts = history::baseline(database, lineage->id, check.check->filter ? id : "", before);
    }
  }
  return baselines;
}

Baselines baselines_lacking(const PlannedSuite& suite, const std::string& problem) {
  Baselines baselines;
  for (const PlannedTable& table : suite.tables) {
    for (const PlannedCheck& planned : table.checks) {
      if (!needs_history(planned)) continue;
      const Check& check = *planned.check;
      baselines[&planned].error = format("{}{}: `max_change` cannot run: {}", check.place, check.name, problem);
    }
  }
  return baselines;
}

}  // namespace sluice

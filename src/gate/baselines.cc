#include "gate/baselines.h"

#include "history/baselines.h"
#include "history/snapshots.h"
#include "history/waivers.h"
#include "judge/monitors.h"
#include "judge/snapshots.h"

namespace sluice {
namespace {

bool needs_history(const PlannedCheck& check) {
  return (check.check->claim.needs_history || check.check->claim.watch) && check.error.empty();
}

std::string error_of_lack(const Check& check, const std::string& problem) {
  return format("{}{}: {} cannot run: {}", check.place, check.name, check.claim.watch ? "a monitor" : "`max_change`",
                problem);
}

/// `lineage` is unset for a table that has never been scanned.
void add_watched_past(Baseline& baseline, const history::Database& database,
                      const std::optional<history::Lineage>& lineage, const Check& check,
                      const history::SeriesPlace& place) {
  baseline.watched.resize(check.claim.watch.value().subjects.size());
  for (size_t figure = 0; lineage && figure < baseline.watched.size(); ++figure)
    baseline.watched[figure] = history::watched_before(database, lineage->id, subject_watched(check, figure), place);
}

/// What a monitor learns goes into the history, where no masked value may.
void keep_masked_values_out(Baseline& baseline, const PlannedSuite& suite, const PlannedCheck& planned,
                            history::OuterKey& outer_key) {
  const Check& check = *planned.check;
  for (const Watch::Subject& subject : check.claim.watch.value().subjects) {
    if (!planned.masked || !subject.is_made_of_values()) continue;
    baseline.error = error_of_lack(check, format("the field is masked, so the history may not keep {}; only counts, "
                                                 "`missing_share` and `distribution` can be monitored",
                                                 subject.phrase));
    return;
  }
  if (!watches_masked_keys(suite, planned)) return;
  baseline.secret = outer_key.get();
  if (baseline.secret.empty() && outer_key.may_create())
    baseline.error =
        error_of_lack(check, "it tells masked values apart by a key, and the history has none; set SLUICE_HISTORY_KEY");
}

std::vector<uint64_t> counts_before(const history::Database& database, int64_t lineage, const Check& check,
                                    const history::SeriesPlace& place) {
  // Every scan knows the table's rows, so a check with no filter has a baseline from the day it is written.
  const std::string id = check.filter ? check.spec.id : "";
  if (!place.batch.empty()) return history::baseline_of_batch(database, lineage, id, place.batch);
  return history::baseline(database, lineage, id, place.scan.value_or(INT64_MAX));
}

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
                           std::optional<int64_t> scan, const history::Present& present, history::OuterKey& outer_key) {
  Baselines baselines;
  for (const PlannedTable& table : suite.tables) {
    const std::optional<history::Lineage> lineage = history::find_lineage(database, identity.lineage_of(table));
    const history::SeriesPlace place{table.spec.batch ? table.spec.batch->named.name : "",
                                     occasion_of(table.spec, suite.now).time, scan};
    std::map<std::string, StandingWaiver> waivers;
    if (lineage)
      waivers =
          history::standing_waivers(database, lineage->id, reads_only_sources(suite, table), place.batch, present);
    for (const PlannedCheck& planned : table.checks) {
      const Check& check = *planned.check;
      if (waivers.contains(check.spec.id)) baselines[&planned].waiver = waivers.at(check.spec.id);
      if (!needs_history(planned)) continue;
      if (check.claim.watch) {
        add_watched_past(baselines[&planned], database, lineage, check, place);
        keep_masked_values_out(baselines[&planned], suite, planned, outer_key);
      } else if (lineage) {
        baselines[&planned].counts = counts_before(database, lineage->id, check, place);
      }
    }
  }
  return baselines;
}

Baselines baselines_lacking(const PlannedSuite& suite, const std::string& problem) {
  Baselines baselines;
  for (const PlannedTable& table : suite.tables) {
    for (const PlannedCheck& planned : table.checks) {
      if (needs_history(planned)) baselines[&planned].error = error_of_lack(*planned.check, problem);
    }
  }
  return baselines;
}

}  // namespace sluice

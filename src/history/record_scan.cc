#include "history/record_scan.h"

#include <algorithm>

#include "base/text.h"
#include "history/check_changes.h"
#include "history/check_words.h"
#include "history/jobs.h"
#include "history/keeping.h"
#include "history/news.h"
#include "history/results.h"
#include "history/scans.h"
#include "history/secrets.h"
#include "history/snapshots.h"
#include "history/tracking.h"
#include "history/troubles.h"
#include "history/waivers.h"
#include "result/scan_number.h"

namespace sluice::history {
namespace {

/// Stores the change, and hides in all that is stored of the table what its masks now do.
void change_lineage(const Database& database, const Lineage& before, const Lineage& after) {
  if (after == before) return;
  update_lineage(database, after);
  const MaskedFields added = after.masks.beyond(before.masks);
  if (added.empty()) return;
  hide_in_results(database, after.id, added);
  hide_in_snapshots(database, after.id, added);
  hide_in_waivers(database, after.id, added);
  hide_in_check_changes(database, after.key.suite, after.key.table, added);
  hide_in_jobs(database, after.key.suite, after.key.env, added);
  forget_extents(database, after.id);
}

/// Only what a report shows, and without what the counts of other scans tell.
TableResult table_to_store(const TableScan& table) {
  TableResult stored = table.result;
  stored.checks.clear();
  for (size_t i = 0; i < table.checks.size(); ++i) {
    if (table.checks[i].is_listed) stored.checks.emplace_back(table.result.checks[i]).trend.clear();
  }
  // Each of its checks repeats the table's error.
  for (CheckResult& check : stored.checks) {
    if (!stored.error.empty() && check.error == stored.error) check.error = table.error_without_cells;
  }
  stored.error = table.error_without_cells;
  return stored;
}

Keeping keeping_of(const TableScan& table) { return {table.keep_seconds, table.by_service}; }

class Recorder {
 public:
  Recorder(const Database& database, NewScan& scan, OuterKey& outer_key, const Present& present)
      : database_(database), scan_(scan), outer_key_(outer_key), present_(present) {
    recorded_.id = add_scan(database, scan.id, scan.run.scan.started_at);
    scan.run.scan.id = recorded_.id;
    recorded_.report = without_secrets(scan.run, scan.secrets);
  }

  /// Runs with neither a suite file nor a name may be of any number of suites.
  void apply_suite_to_past() const {
    if (scan_.suite.empty()) return;
    for (const Lineage& before : lineages_of_suites(database_, {.env = scan_.run.scan.env, .suite = scan_.suite})) {
      Lineage lineage = before;
      lineage.masks = before.masks.with(scan_.masks_of(before.key.table));
      if (before.keep_seconds > 0)
        lineage.keep_seconds = shorten_keeping(database_, before, scan_.seconds_to_keep_of(before.key.table));
      change_lineage(database_, before, lineage);
    }
  }

  void add_table(TableScan& table) {
    const Lineage before = find_or_add_lineage(database_, table.key, table.result.name);
    Lineage lineage = before;
    lineage.masks = table.masks;
    lineage.keep_seconds = std::max(shorten_keeping(database_, before, table.keep_seconds), keeping_of(table).seconds);
    if (table.is_of_source) lineage.name = table.result.name;
    if (table.result.error.empty()) lineage.row_masks = table.masks.own;
    change_lineage(database_, before, lineage);
    delete_rows_expired_by_now(database_, lineage.id, present_);

    add_past(database_, lineage, recorded_.id, table);
    std::vector<Movement> movements;
    if (table.result.error.empty())
      movements = track_anomalies(database_, before, recorded_.id, table, outer_key_, present_);
    add_changes(news_of(database_, lineage.id, recorded_.id, table, movements, present_));
    if (table.role == Role::Checked && table.result.error.empty())
      store_snapshots(database_, lineage.id, recorded_.id, table);
    if (table.is_listed) store_without_secret_limits(lineage, table);
    recorded_.tables.push_back(std::move(table.result));
  }

  /// After its tables.
  void add_run() {
    const Result& run = scan_.run;
    const TableScan whole{.key = {.env = run.scan.env, .suite = scan_.suite, .kind = LineageKey::Kind::Run},
                          .role = Role::Run,
                          .result = {.error = run.error}};
    const std::optional<Lineage> lineage =
        run.error.empty() ? find_lineage(database_, whole.key) : find_or_add_lineage(database_, whole.key, "");
    if (!lineage) return;
    add_changes(news_of_run(database_, lineage->id, scan_.job, run));
    if (stored_ == 0) {
      store(*lineage, whole);
    } else {
      // A scan that is run again under its number no longer has the failure of its first try.
      database_("DELETE FROM scanned_tables WHERE lineage = ?1 AND scan = ?2", lineage->id, recorded_.id);
    }
  }

  RecordedScan finish() {
    delete_expired_rows(database_, present_);
    name_scan_in_anomalies(recorded_.report);
    return std::move(recorded_);
  }

 private:
  void add_changes(std::vector<Change> changes) { std::ranges::move(changes, std::back_inserter(recorded_.changes)); }

  /// The run's own reports still show them.
  void store_without_secret_limits(const Lineage& lineage, const TableScan& table) {
    std::optional<TableScan> copy;
    for (size_t i = 0; i < table.checks.size(); ++i) {
      if (!has_secret_limits(table.checks[i], scan_.secrets)) continue;
      if (!copy) copy = table;
      copy->result.checks[i].limits.reset();
      copy->result.checks[i].tolerance.clear();
    }
    store(lineage, copy ? *copy : table);
  }

  /// What is of no one table goes with the first.
  void store(const Lineage& lineage, const TableScan& table) {
    Result part = scan_.run;
    const bool is_first = stored_ == 0;
    if (!is_first) part.warnings.clear();
    std::erase_if(part.written, [&](const Written& written) {
      return written.table.empty() ? !is_first : written.table != table.result.name;
    });
    if (table.role != Role::Run) part.tables.push_back(table_to_store(table));
    part = without_secrets(std::move(part), scan_.secrets);

    store_counts(database_, lineage.id, recorded_.id, stored_, table, scan_.run);
    store_check_words(database_, lineage.id, part);
    const std::optional<std::string> warning =
        store_result(database_, lineage, recorded_.id, part, keeping_of(table), present_);
    if (warning && recorded_.warnings.empty()) recorded_.warnings.push_back(*warning);
    std::ranges::move(part.tables, std::back_inserter(recorded_.report.tables));
    ++stored_;
  }

  const Database& database_;
  NewScan& scan_;
  OuterKey& outer_key_;
  const Present& present_;
  RecordedScan recorded_;
  size_t stored_ = 0;
};

}  // namespace

RecordedScan record_scan(const Database& database, NewScan scan, OuterKey& outer_key, const Present& present) {
  Recorder recorder(database, scan, outer_key, present);
  recorder.apply_suite_to_past();
  for (TableScan& table : scan.tables) recorder.add_table(table);
  recorder.add_run();
  return recorder.finish();
}

RecordedScan rehearse_scan(const Database& database, NewScan scan, OuterKey& outer_key, const Present& present) {
  RecordedScan rehearsed{.id = add_scan(database, scan.id, scan.run.scan.started_at)};
  for (TableScan& table : scan.tables) {
    const Lineage lineage = find_or_add_lineage(database, table.key, table.result.name);
    add_past(database, lineage, rehearsed.id, table);
    if (table.result.error.empty()) track_anomalies(database, lineage, rehearsed.id, table, outer_key, present);
    rehearsed.tables.push_back(std::move(table.result));
  }
  return rehearsed;
}

}  // namespace sluice::history

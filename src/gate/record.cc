#include "gate/record.h"

#include <algorithm>

#include "base/digest.h"

namespace sluice {
namespace {

bool needs_history(const PlannedCheck& check) { return check.check->claim.needs_history && check.error.empty(); }

/// All that tells a table from another if it has neither a name nor a suite file, since its file's name may change
/// from day to day.
std::string digest_of_columns(const Table& table) {
  std::vector<std::string> names;
  for (const Column& column : table.columns()) {
    if (!column.child) names.push_back(quote(fold(column.name)));
  }
  std::ranges::sort(names);
  return stable_digest(join(names, ","));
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

/// `of_selected` has only the suite's selected tables. The others get no past.
RecordedScan with_every_table(const PlannedSuite& suite, RecordedScan of_selected) {
  RecordedScan recorded{.id = of_selected.id};
  recorded.tables.resize(suite.tables.size());
  size_t next = 0;
  for (size_t table = 0; table < suite.tables.size(); ++table) {
    if (!suite.tables[table].spec.selected) continue;
    recorded.tables[table] = std::move(of_selected.tables[next]);
    ++next;
  }
  return recorded;
}

std::string not_recorded(const Error& error) { return format("this scan is not recorded: {}", error.what()); }

}  // namespace

RunHistory::RunHistory(const std::string& suite_path, const Options& options)
    : suite_path_(suite_path), given_id_(options.scan_id), dry_run_(options.dry_run) {
  if (options.no_history) return;
  require_history_path(options.history);
  path_ = options.history;
  if (path_.empty() && !suite_path.empty()) path_ = default_history_path(suite_path);
  usable_ = !path_.empty();
  if (usable_) suite_key_ = suite_key(suite_path, path_);
}

Lineage RunHistory::lineage_of(const PlannedTable& table) const {
  if (table.spec.named) return {suite_key_, table.spec.name};
  if (!suite_path_.empty() || !table.data) return {suite_key_, ""};
  return {suite_key_, digest_of_columns(*table.data)};
}

History RunHistory::open(const PlannedSuite& suite) const {
  History history = dry_run_ ? History::rehearse(path_) : History::create(path_);
  const std::optional<std::string> old_key = old_suite_key(suite_path_, path_);
  for (const PlannedTable& table : suite.tables) {
    if (!old_key || !table.spec.selected || !table.data) continue;
    const bool was_known_by_name = table.spec.named || suite_path_.empty();
    OldLineage old{{*old_key, was_known_by_name ? table.spec.name : ""}};
    for (const Check& check : table.spec.checks) old.ids_by_name[check.name] = check.spec.id;
    history.adopt(old, lineage_of(table));
  }
  return history;
}

Baselines RunHistory::stored_baselines(const PlannedSuite& suite) const {
  Baselines baselines;
  for (const PlannedTable& table : suite.tables) {
    for (const PlannedCheck& check : table.checks) {
      if (!needs_history(check)) continue;
      // Every scan knows the table's rows, so a check with no filter has a baseline from the day it is written.
      const std::string check_id = check.check->filter ? check.check->spec.id : "";
      baselines[&check].counts = history_->baseline(lineage_of(table), check_id, given_id_.value_or(INT64_MAX));
    }
  }
  return baselines;
}

Baselines RunHistory::read_baselines(const PlannedSuite& suite, std::vector<std::string>& warnings) {
  if (!usable_)
    return baselines_lacking(suite, "it needs the history, which is off: run a suite file, or give --history FILE");
  try {
    history_ = open(suite);
    Baselines baselines = stored_baselines(suite);
    if (dry_run_) history_.reset();
    return baselines;
  } catch (const Error& error) {
    usable_ = false;
    history_.reset();
    warnings.push_back(not_recorded(error));
    return baselines_lacking(suite, error.what());
  }
}

std::vector<History::Entry> RunHistory::entries_of(const PlannedSuite& suite, const Verdicts& verdicts,
                                                   const Result& found) const {
  std::vector<History::Entry> entries;
  for (size_t table = 0; table < suite.tables.size(); ++table) {
    const TableSpec& spec = suite.tables[table].spec;
    if (!spec.selected) continue;
    History::Entry& entry = entries.emplace_back(lineage_of(suite.tables[table]), &found.tables[table]);
    for (size_t i = 0; i < spec.checks.size(); ++i)
      entry.checks.push_back({spec.checks[i].spec.id, verdicts[table][i].figures.observed_count, spec.checks[i].added});
  }
  return entries;
}

std::optional<RecordedScan> RunHistory::record(const PlannedSuite& suite, const Verdicts& verdicts, const Result& found,
                                               const ScanInfo& scan, std::vector<std::string>& warnings) {
  if (!usable_) return std::nullopt;
  const History::NewScan to_store{.id = given_id_,
                                  .started_at = scan.started_at,
                                  .gate_open = found.success,
                                  .entries = entries_of(suite, verdicts, found)};
  try {
    if (dry_run_) return with_every_table(suite, open(suite).record(to_store));
    RecordedScan recorded = history_->record(to_store);
    recorded_id_ = recorded.id;
    for (const History::Entry& entry : to_store.entries) recorded_.push_back(entry.lineage);
    return with_every_table(suite, std::move(recorded));
  } catch (const Error& error) {
    history_.reset();
    warnings.push_back(not_recorded(error));
    return std::nullopt;
  }
}

void RunHistory::retract() {
  try {
    for (const Lineage& lineage : recorded_) history_->close_gate(lineage, recorded_id_);
  } catch (const Error&) {
    // The run is failing for a reason of its own, which is the one to report. The counts that stay are true.
    history_.reset();
  }
  recorded_.clear();
}

}  // namespace sluice

#include "series/batch_scan.h"

#include <algorithm>
#include <list>

#include "gate/scan_hooks.h"
#include "publish/existing.h"
#include "series/absent_table.h"
#include "series/list_batches.h"
#include "series/published_tables.h"
#include "series/replacing.h"
#include "series/taken_keys.h"
#include "store/commit_lock.h"
#include "suite/variables.h"

namespace sluice {
namespace {

/// Another batch may be published while this one is scanned. So it looks again once it is ready to commit, under a
/// lock, and if it must then start again, it holds the lock throughout.
class BatchScan final : public ScanHooks {
 public:
  BatchScan(const SeriesRequest& run, const BatchLedger& ledger, const PlannedScan& scan, const Options& options,
            bool holds_locks)
      : run_(run), ledger_(ledger), scan_(scan), options_(options), holds_locks_(holds_locks) {}

  LoadedSuite load(const Variables& variables) override {
    std::set<std::string> names = scan_.whole_tables;
    for (const PlannedScan::Member& member : scan_.members) {
      require_plain_batch_name(member.chosen.batch.named.name);
      names.insert(member.table->table.entry_name());
    }
    LoadedSuite loaded = load_some_tables(run_.suite, run_.data, options_, variables, names);
    for (TableSpec& spec : loaded.tables) {
      if (const PlannedScan::Member* member = member_for(spec)) narrow_to_batch(spec, *member);
    }
    if (is_of_absent_batch()) std::erase_if(loaded.tables, [](const TableSpec& spec) { return !spec.selected; });
    look_in_published(loaded, scan_.published_tables, run_.suite, variables);
    const auto has_destination = [](const TableSpec& spec) { return spec.selected && !spec.publish.empty(); };
    if (!scan_.members.empty() && run_.publishes() && std::ranges::any_of(loaded.tables, has_destination))
      look_in_published_batches(loaded, scan_.members[0].chosen.batch.named.name, scan_.split_tables, run_.suite,
                                variables);
    return loaded;
  }

  void adjust_plan(PlannedSuite& suite) override {
    for (size_t position = 0; position < suite.tables.size() && !is_of_absent_batch(); ++position) {
      const PlannedScan::Member* member = member_for(suite.tables[position].spec);
      if (member == nullptr) continue;
      const ScannedBatch& batch = member->chosen.batch;
      Checked& checked = checked_.emplace_back(
          member, position,
          TakenKeys(run_, ledger_, member->table->table, {batch.named, batch.fingerprint}, member->table->passed));
      checked.keys.add_to_plan(suite, position);
    }
  }

  void before_record(const PlannedSuite& suite, Result& staged) override {
    checked_.remove_if(
        [&](const Checked& each) { return !staged.tables[each.position].success.value_or(staged.success); });
    confirm_keys();
    for (Checked& each : checked_) {
      const PlannedTable& table = suite.tables[each.position];
      if (table.spec.publish.empty() || !run_.terms.publishes || !each.member->table->table.is_followed()) continue;
      const std::optional<history::KnownBatch> known = ledger_.find(table.spec, each.name());
      each.publication = publication_of(table, staged.tables[each.position].rows);
      require_may_replace(table, known ? known->publication : history::Publication(), *each.publication,
                          each.member->chosen.naming);
      each.output.emplace(table.spec.publish, table.masked_fields);
      if (known && known->publication.rows > each.publication->rows && frees_keys(each))
        ledger_.reopen_held_for_keys(each.spec());
    }
    for (const Checked& each : checked_) {
      if (each.publication) ledger_.store(each.spec(), each.name(), *each.publication);
    }
  }

  void after_commit(std::vector<Written>& /*committed*/, std::vector<std::string>& warnings) override {
    for (Checked& each : checked_) {
      each.member->table->passed.insert(each.name());
      each.keys.index_own_keys();
      if (!each.publication || options_.dry_run) continue;
      try {
        each.publication->stage = history::Publication::Stage::Done;
        each.publication->output = state_of_output(each.output.value());
        ledger_.store(each.spec(), each.name(), *each.publication);
      } catch (const Error& error) {
        warnings.push_back(
            format("the batch {} is published, but the next run will check it again: {}", each.name(), error.what()));
      }
    }
  }

  /// After it has been abandoned.
  [[nodiscard]] const std::vector<Place>& places_to_lock() const { return places_to_lock_; }

 private:
  struct Checked {
    const PlannedScan::Member* member;
    size_t position;
    TakenKeys keys;
    std::optional<history::Publication> publication;
    std::optional<Place> output;

    [[nodiscard]] const std::string& name() const { return member->chosen.batch.named.name; }
    [[nodiscard]] const TableSpec& spec() const { return member->table->table.spec(); }
  };

  /// An emptied batch has lost the checks that would tell.
  [[nodiscard]] static bool frees_keys(const Checked& each) {
    return each.keys.looks_across_batches() || each.member->chosen.is_emptied;
  }

  [[nodiscard]] bool is_of_absent_batch() const {
    return !scan_.members.empty() && scan_.members[0].chosen.batch.is_absent;
  }

  [[nodiscard]] const PlannedScan::Member* member_for(const TableSpec& spec) const {
    for (const PlannedScan::Member& member : scan_.members) {
      if (spec.selected && (!spec.named || spec.name == member.table->table.entry_name())) return &member;
    }
    return nullptr;
  }

  static void narrow_to_batch(TableSpec& spec, const PlannedScan::Member& member) {
    const BatchedTable& table = member.table->table;
    spec.name = table.spec().name;
    spec.batch = member.chosen.batch;
    spec.opener = table.opener_of(spec.batch->named.name);
    if (spec.batch->is_absent) make_absent(spec, table.masked());
    // It is no fault that every row has a time now, or that the user has a period emptied.
    const bool may_be_empty = !spec.batch->named.start || member.chosen.naming == Naming::Exactly;
    if (member.chosen.is_emptied && may_be_empty) allow_no_rows(spec);
  }

  void confirm_keys() {
    for (const Checked& each : checked_) {
      if (const std::optional<Place> place = each.keys.place_to_lock()) places_to_lock_.push_back(*place);
    }
    if (holds_locks_ || places_to_lock_.empty()) return;
    // To wait here, with the destinations locked, could be to wait for a run that waits for those.
    for (const Place& place : places_to_lock_) {
      if (!locks_.emplace_back(store_of(place).try_to_lock(place))) throw Abandoned();
    }
    for (Checked& each : checked_) {
      if (!each.keys.still_hold()) throw Abandoned();
    }
  }

  const SeriesRequest& run_;
  const BatchLedger& ledger_;
  const PlannedScan& scan_;
  const Options& options_;
  bool holds_locks_;
  /// Once the verdict is known, only those whose gates are open.
  std::list<Checked> checked_;
  std::vector<Place> places_to_lock_;
  std::vector<std::unique_ptr<PlaceLock>> locks_;
};

FinishedRun run_with_hooks(const SeriesRequest& run, const Options& options, ScanTerms terms, BatchScan& hooks) {
  terms.hooks = &hooks;
  try {
    return run_gate(run.suite, run.data, options, run.request, terms);
  } catch (const RunFailed& failed) {
    return {failed.result()};
  }
}

}  // namespace

FinishedRun run_scan_of_series(const SeriesRequest& run, const BatchLedger& ledger, const PlannedScan& scan,
                               Options options, ScanTerms terms) {
  for (const PlannedScan::Member& member : scan.members) {
    terms.batch = escape_bad_bytes(member.chosen.batch.named.name);
    options.vars[member.table->table.batching().variable] = member.chosen.batch.named.name;
  }
  std::vector<Place> places;
  {
    BatchScan first_try(run, ledger, scan, options, false);
    try {
      return run_with_hooks(run, options, terms, first_try);
    } catch (const ScanHooks::Abandoned&) {
      places = first_try.places_to_lock();
    }
  }
  const CommitLock lock(std::move(places), run.context.resources);
  BatchScan second_try(run, ledger, scan, options, true);
  return run_with_hooks(run, options, terms, second_try);
}

}  // namespace sluice

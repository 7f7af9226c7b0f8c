// `sluice readmit`: one scan of what is published with the corrected rows after it, which moves them if it passes.
#include <algorithm>

#include "gate/failure.h"
#include "gate/scan_hooks.h"
#include "publish/existing.h"
#include "series/batch_scan.h"
#include "series/periods.h"
#include "series/published_tables.h"
#include "series/row_move.h"
#include "series/taken_keys.h"
#include "suite/chosen_tables.h"

namespace sluice {
namespace {

OpenRequest request_to_open_own(const LoadedSuite& loaded, const Options& options, const Resources& resources) {
  std::vector<PlannedTable> tables;
  for (const TableSpec& spec : loaded.tables) tables.push_back({.spec = spec, .masked_fields = spec.masked});
  const PlannedTable& own =
      *std::ranges::find(tables, true, [](const PlannedTable& table) { return table.spec.selected; });
  OpenRequest open_request = open_request_for(own, tables, {.resources = resources, .masks = options.mask});
  open_request.any_mask |= loaded.has_masks;
  open_request.sessions = nullptr;
  return open_request;
}

class ReadmittingScan final : public ScanHooks {
 public:
  /// `batched` is null for a table that has no batches.
  ReadmittingScan(const SeriesRequest& run, const std::string& entry_name, const std::string& fixed,
                  const BatchLedger* ledger, BatchedTable* batched)
      : run_(run), entry_name_(entry_name), fixed_(fixed), ledger_(ledger), batched_(batched) {}

  LoadedSuite load(const Variables& variables) override {
    LoadedSuite loaded = load_some_tables(run_.suite, {}, run_.options, variables, {entry_name_});
    const OpenRequest open_request = request_to_open_own(loaded, run_.options, run_.context.resources);
    std::set<std::string> others;
    for (TableSpec& spec : loaded.tables) {
      if (spec.selected) {
        prepare_table(spec, open_request);
      } else if (!spec.batching || (batched_ != nullptr && spec.batching->column.empty())) {
        others.insert(spec.name);
      }
    }
    look_in_published(loaded, others, run_.suite, variables);
    return loaded;
  }

  void adjust_plan(PlannedSuite& suite) override {
    position_ = std::ranges::find(suite.tables, true, [](const PlannedTable& table) { return table.spec.selected; }) -
                suite.tables.begin();
    if (batched_ == nullptr) return;
    keys_.emplace(run_, *ledger_, *batched_, FoundBatch{batch_named(run_.terms.batch)}, none_passed_)
        .add_to_plan(suite, position_);
  }

  void before_record(const PlannedSuite& /*suite*/, Result& staged) override {
    TableResult& table = staged.tables[position_];
    for (CheckResult& check : table.checks)
      std::erase_if(check.notes, [](const std::string& note) { return note.starts_with("nothing is set aside"); });
    RowMove& move = move_.value();
    if (!move.changes().empty()) table.notes.push_back("the corrections change " + move.changes());
    if (!staged.success) {
      table.notes.emplace_back("no row is readmitted unless all pass, so nothing was changed");
      return;
    }
    if (run_.options.dry_run) {
      table.notes.push_back(format("without the dry run, {} would be readmitted", grouped(move.rows_moved(), "row")));
      return;
    }
    confirm_keys();
    std::ranges::copy(move.stage(table.name), std::back_inserter(staged.written));
    is_staged_ = true;
    begin_publication();
  }

  void after_commit(std::vector<Written>& committed, std::vector<std::string>& /*warnings*/) override {
    if (!is_staged_) return;
    move_.value().commit(committed);
    if (keys_) keys_->index_own_keys();
    if (!publication_) return;
    publication_->stage = history::Publication::Stage::Done;
    publication_->output = state_of_output(move_.value().publication());
    ledger_->store(batched_->spec(), run_.terms.batch, *publication_);
  }

 private:
  void prepare_table(TableSpec& spec, const OpenRequest& open_request) {
    if (spec.quarantine.empty()) fail("{} has no `quarantine` path in the suite, so it holds no rows", spec.name);
    const RowMove& move = move_.emplace(spec, fixed_, open_request);
    if (batched_ != nullptr) {
      spec.name = batched_->spec().name;
      spec.batch = {batch_named(run_.terms.batch)};
      if (batched_->is_by_column()) require_one_period(move, spec);
    }
    // These judge a batch as it came.
    std::erase_if(spec.checks, [](const Check& check) {
      return check.claim.watch || check.claim.cadence || check.claim.needs_history;
    });
    spec.opener = [&move](const OpenRequest&) { return move.rows_to_check(); };
    spec.where = {{spec.publish, fixed_}};
    spec.is_stand_in = true;
    spec.publish.clear();
    spec.quarantine.clear();
  }

  void require_one_period(const RowMove& move, const TableSpec& spec) const {
    const Periods periods(move.rows_to_check(), spec, {}, [](const std::string&) { return false; }, run_.context);
    for (const FoundBatch& found : periods.found()) {
      if (found.named.name == run_.terms.batch) continue;
      fail(
          "by its {}, a corrected row belongs to the batch {}, and not to {}; a row changes its batch only in the "
          "source. Nothing was changed",
          batched_->batching().column, found.named.name, run_.terms.batch);
    }
  }

  void confirm_keys() {
    const std::optional<Place> place = keys_ ? keys_->place_to_lock() : std::nullopt;
    if (!place) return;
    lock_ = store_of(*place).try_to_lock(*place);
    if (!lock_ || !keys_.value().still_hold()) throw Abandoned();
  }

  /// If the readmission is cut short, the batch is then not done, and its next run puts both destinations right.
  void begin_publication() {
    const std::optional<history::KnownBatch> known =
        batched_ != nullptr ? ledger_->find(batched_->spec(), run_.terms.batch) : std::nullopt;
    if (!known) return;
    const history::Publication& last = known->publication;
    const bool was_cut_short =
        last.stage == history::Publication::Stage::Begun && move_.value().finishes_an_earlier_one();
    if (!was_cut_short && (last.stage != history::Publication::Stage::Done ||
                           last.output != state_of_output(move_.value().publication())))
      return;
    publication_ = last;
    publication_->stage = history::Publication::Stage::Begun;
    ledger_->store(batched_->spec(), run_.terms.batch, *publication_);
  }

  const SeriesRequest& run_;
  const std::string& entry_name_;
  const std::string& fixed_;
  const BatchLedger* ledger_;
  BatchedTable* batched_;
  const std::set<std::string> none_passed_;

  std::optional<RowMove> move_;
  size_t position_ = 0;
  std::optional<TakenKeys> keys_;
  std::unique_ptr<PlaceLock> lock_;
  bool is_staged_ = false;
  std::optional<history::Publication> publication_;
};

HeldKey first_key_in(const std::shared_ptr<File>& file, const OpenRequest& open_request) {
  const std::vector<HeldKey> keys = keys_of_rows(HeldFile({file}, open_request, {}), open_request.resources);
  if (keys.empty()) fail("{} has no rows", file->name);
  return keys[0];
}

/// The one whose quarantine holds the first of the corrected rows.
std::string batch_that_holds(const SeriesRequest& run, const BatchedTable& table, const std::string& fixed) {
  std::vector<FoundBatch> batches = table.batches_at(table.spec().quarantine);
  std::vector<std::string> holders;
  std::optional<HeldKey> first;
  for (const FoundBatch& batch : batches) {
    const std::string& name = batch.named.name;
    try {
      const LoadedSuite loaded = load_some_tables(
          run.suite, {}, run.options, run.variables_with(table.batching().variable, name), {table.entry_name()});
      const OpenRequest open_request = request_to_open_own(loaded, run.options, run.context.resources);
      const TableSpec spec = table.spec_of(name);
      if (!first) first = first_key_in(local_file(fixed, shown_location(fixed, table.masked())), open_request);
      if (QuarantinedRows(location_of_output(spec.quarantine, spec), open_request, {}).holds(*first))
        holders.push_back(name);
    } catch (const Error&) {
      // A quarantine that cannot be read is no reason not to look in the others.
      if (!first) throw;
    }
  }
  if (holders.empty())
    fail("row 1 of {} is not held in any batch of {}, or was readmitted already; nothing was changed",
         shown_location(fixed, table.masked()), table.spec().name);
  if (holders.size() > 1) fail("several batches hold such rows ({}); say which with --batch", list_of(holders, 5));
  return holders[0];
}

TableEntry table_to_readmit_to(const ParsedSuite& suite, const Options& options) {
  if (options.settings.contains("publish") || options.settings.contains("quarantine") || options.all_batches)
    fail("rows are readmitted from the suite's `quarantine` to its `publish` path, one batch at a time");
  std::vector<TableEntry> tables = tables_to_check(suite, {}, options, Variables(options.vars)).enabled;
  if (tables.empty()) fail("the table is disabled, so no rows are readmitted to it");
  if (tables.size() > 1) fail("say which table the rows are of, as in `sluice readmit TABLE FILE`");
  return std::move(tables[0]);
}

/// The name of a suite's only table is not part of the suite, and must not make it another table to the history.
Options without_needless_table(const ParsedSuite& suite, Options options) {
  if (suite.root().find("tables") == nullptr) options.table.clear();
  return options;
}

Result readmit_rows(const ParsedSuite& suite, const std::string& fixed, const Options& given,
                    const RunRequest& request) {
  Options options = without_needless_table(suite, given);
  const RunContext context = RunContext::from(options);
  ScanTerms terms;
  const std::vector<Data> no_data;
  const SeriesRequest run{suite, no_data, options, request, terms, context};
  const TableEntry entry = table_to_readmit_to(suite, options);
  std::optional<BatchLedger> ledger;
  std::optional<BatchedTable> batched;
  if (has_batches(entry)) {
    const BatchedTable& table = batched.emplace(run, ledger.emplace(run), entry);
    const std::optional<BatchRange> asked = batches_asked_for(options, table.batching());
    if (asked && !asked->is_one) fail("rows are readmitted one batch at a time, so --batch takes no range");
    terms.batch = asked ? asked->first : batch_that_holds(run, table, fixed);
    options.vars[table.batching().variable] = terms.batch;
  } else if (!options.batch.empty()) {
    fail("--batch is for a table with `batch`, and this one has none");
  }
  // Another batch may be published meanwhile, and the keys are then held to that too.
  while (true) {
    ReadmittingScan hooks(run, entry.name, fixed, ledger ? &*ledger : nullptr, batched ? &*batched : nullptr);
    terms.hooks = &hooks;
    try {
      return run_gate(suite, {}, options, request, terms).result;
    } catch (const ScanHooks::Abandoned&) {
      Heartbeat(context.resources, "").beat_now(0);
    }
  }
}

}  // namespace

Result readmit(const Suite& suite, const std::string& fixed, const Options& options, const RunRequest& request) {
  try {
    return cancellable([&] { return readmit_rows(ParsedSuite(suite), fixed, options, request); });
  } catch (const RunFailed&) {
    throw;
  } catch (const Error& error) {
    throw RunFailed(report_failure(suite, {{.locations = {fixed}}}, options, error.what()));
  }
}

}  // namespace sluice

#include "series/choice.h"

#include <algorithm>
#include <map>

#include "base/list_of.h"
#include "series/absences.h"
#include "series/list_batches.h"

namespace sluice {
namespace {

using history::KnownBatch;
using history::Publication;

/// Each takes a scan in every run, until it comes or is skipped.
constexpr size_t kMostAbsentBatches = 60;
constexpr size_t kMostBatchesNamedAhead = 10'000;

class BatchChooser {
 public:
  BatchChooser(const SeriesRequest& run, const BatchLedger& ledger, BatchedTable& table)
      : run_(run),
        ledger_(ledger),
        table_(table),
        spec_(table.spec()),
        asked_(batches_asked_for(run.options, table.batching())),
        now_(static_cast<int64_t>(
            floor_divide(spec_.options.locale.zone.to_wall(run.context.now.exact), kNanosPerSecond))) {
    if (spec_.is_stand_in) return;
    for (KnownBatch& batch : ledger.batches_of(spec_)) known_[batch.standing.batch] = std::move(batch);
  }

  BatchChoice choose() && {
    if (!table_.can_be_listed()) {
      name_ahead();
      return std::move(choice_);
    }
    const std::vector<FoundBatch>& found =
        table_.find_batches([this](const std::string& name) { return is_likely_chosen(name); });
    choice_.extent = extent_of(found);
    if (found.empty() && known_.empty()) fail("{}", choice_.extent);
    for (const FoundBatch& batch : found) consider(batch, false);
    for (const std::string& name : emptied_periods(found)) consider(table_.add_emptied(name), true);
    add_absent(found);
    if (asked_ && asked_->is_one && choice_.batches.empty())
      choice_.batches.push_back({{batch_named(asked_->first)}, Naming::Exactly, false});
    std::ranges::stable_sort(choice_.batches, {},
                             [](const ChosenBatch& each) { return place_of_batch(each.batch.named.name); });
    if (run_.terms.takes_last_batch) keep_last_dated();
    finish();
    return std::move(choice_);
  }

 private:
  [[nodiscard]] const KnownBatch* known(const std::string& name) const {
    const auto found = known_.find(name);
    return found != known_.end() ? &found->second : nullptr;
  }

  [[nodiscard]] bool takes_all() const { return run_.options.all_batches || run_.terms.takes_last_batch; }
  [[nodiscard]] bool needs_publishing() const { return !spec_.publish.empty() && run_.terms.publishes; }

  /// Before the rows are read, there is no telling which have changed.
  [[nodiscard]] bool is_likely_chosen(const std::string& name) const {
    if (asked_) return asked_->has(name);
    const KnownBatch* batch = known(name);
    if (run_.terms.takes_last_batch || (batch != nullptr && batch->is_skipped())) return false;
    return batch == nullptr || takes_all() || !is_done(*batch, batch->fingerprint);
  }

  [[nodiscard]] static bool is_published(const KnownBatch& batch, const std::string& fingerprint) {
    return batch.publication.stage == Publication::Stage::Done &&
           is_same_batch(batch.publication.fingerprint, fingerprint);
  }

  [[nodiscard]] bool is_done(const KnownBatch& batch, const std::string& fingerprint) const {
    if (batch.was_absent || (batch.standing.scan && !batch.gate_was_open)) return false;
    if (!spec_.publish.empty() && is_published(batch, fingerprint)) return true;
    return !needs_publishing() && is_same_batch(batch.fingerprint, fingerprint);
  }

  /// The oldest periods may be cleared away. Any other that has lost all its rows has changed.
  [[nodiscard]] std::vector<std::string> emptied_periods(const std::vector<FoundBatch>& found) const {
    if (!table_.is_by_column() || run_.terms.takes_last_batch) return {};
    std::set<std::string> with_rows;
    for (const FoundBatch& batch : found) with_rows.insert(batch.named.name);
    const int64_t oldest = found.empty() ? INT64_MAX : found.front().named.start.value_or(INT64_MAX);
    std::vector<std::string> names;
    for (const auto& [name, batch] : known_) {
      const std::optional<int64_t> start = batch_named(name).start;
      const bool is_named = asked_ && asked_->is_one && asked_->has(name);
      const bool is_cleared_away = start && *start < oldest && !is_named;
      const bool has_come = !batch.was_absent && batch.standing.rows;
      if (has_come && !with_rows.contains(name) && !is_cleared_away && table_.can_name(name)) names.push_back(name);
    }
    return names;
  }

  void consider(const FoundBatch& found, bool is_emptied) {
    const std::string& name = found.named.name;
    const KnownBatch* before = known(name);
    if (before != nullptr) note_new_method(*before, found);
    if (asked_ && !asked_->has(name)) return;
    const ScannedBatch batch{found.named, found.fingerprint};
    if (asked_ && asked_->is_one) {
      choice_.batches.push_back({.batch = batch, .naming = Naming::Exactly, .is_emptied = is_emptied});
    } else if (before != nullptr && before->is_skipped()) {
      if (!is_same_batch(before->fingerprint, found.fingerprint)) skipped_and_changed_.push_back(name);
    } else if (table_.is_by_column() && found.named.end > now_) {
      rows_to_come_ += table_.rows_of(name);
      unended_.push_back(name);
    } else if (asked_ || takes_all() || before == nullptr || !is_done(*before, found.fingerprint)) {
      choice_.batches.push_back(
          {.batch = batch, .naming = asked_ ? Naming::InRange : Naming::None, .is_emptied = is_emptied});
    } else {
      choice_.done.push_back(batch);
    }
  }

  void note_new_method(const KnownBatch& before, const FoundBatch& found) {
    for (const std::string& stored : {before.fingerprint, before.publication.fingerprint}) {
      if (stored != found.fingerprint && is_same_batch(stored, found.fingerprint))
        refreshes_.push_back({found.named.name, stored, found.fingerprint});
    }
  }

  /// A batch whose files were cleared away once it was done is not absent.
  [[nodiscard]] std::vector<NamedBatch> batches_that_came(const std::vector<FoundBatch>& found) const {
    std::map<int64_t, NamedBatch> by_start;
    for (const FoundBatch& batch : found) {
      if (batch.named.start) by_start[*batch.named.start] = batch.named;
    }
    if (by_start.empty() && !found.empty() && !table_.is_by_column())
      fail("`expect_every` needs batches that are named by their dates, and {} has the batch {}", spec_.name,
           quote(found[0].named.name));
    for (const auto& [name, batch] : known_) {
      const NamedBatch named = batch_named(name);
      const bool was_done = batch.gate_was_open || batch.publication.stage == Publication::Stage::Done;
      // A period's own scans tell that it has lost its rows.
      const bool has_come = !batch.was_absent && batch.standing.rows && (was_done || table_.is_by_column());
      if (named.start && has_come) by_start.try_emplace(*named.start, named);
    }
    std::vector<NamedBatch> came;
    for (const auto& [start, batch] : by_start) {
      // A stray batch from long ago is put out of the way by skipping it.
      const bool is_skipped = known(batch.name) != nullptr && known(batch.name)->is_skipped();
      if (!came.empty() || !is_skipped) came.push_back(batch);
    }
    return came;
  }

  /// As an hour is when summer time begins.
  [[nodiscard]] bool is_skipped_by_the_clock(const NamedBatch& batch) const {
    const Zone& zone = spec_.options.locale.zone;
    const auto never_occurs = [&](int64_t second) {
      const Int128 wall = Int128{second} * kNanosPerSecond;
      return zone.to_wall(zone.to_utc(wall)) != wall;
    };
    return never_occurs(batch.start.value_or(0)) && never_occurs(batch.end.value_or(1) - 1);
  }

  void add_absent(const std::vector<FoundBatch>& found) {
    if (spec_.is_stand_in || run_.terms.takes_last_batch) return;
    std::set<std::string> passed_over;
    for (const auto& [name, batch] : known_) {
      if (batch.is_skipped()) passed_over.insert(name);
    }
    for (const Cadence& cadence : table_.cadences()) {
      const size_t most = asked_ ? kMostBatchesNamedAhead : kMostAbsentBatches + 1;
      std::vector<NamedBatch> absent = absent_batches(batches_that_came(found), passed_over, cadence, now_, most);
      std::erase_if(absent, [this](const NamedBatch& batch) { return is_skipped_by_the_clock(batch); });
      if (asked_) std::erase_if(absent, [&](const NamedBatch& batch) { return !asked_->has(batch.name); });
      if (absent.size() > kMostAbsentBatches) {
        absent.erase(absent.begin(), absent.end() - kMostAbsentBatches);
        say(format("more batches are absent before {}; they are reported once these have come or are skipped",
                   absent[0].name));
      }
      for (NamedBatch& batch : absent) {
        passed_over.insert(batch.name);
        choice_.batches.push_back({{.named = std::move(batch), .is_absent = true}});
      }
    }
  }

  /// For a table whose batches cannot be listed.
  void name_ahead() {
    if (!asked_) {
      fail(
          "Sluice cannot tell which batches {} has, since its data is not in files whose paths hold {}; name one with "
          "--batch",
          spec_.name, table_.batching().mention());
    }
    if (asked_->is_one) {
      choice_.batches.push_back({{batch_named(asked_->first)}, Naming::Exactly});
      return;
    }
    const bool is_given = spec_.is_stand_in || spec_.source || !run_.data.empty();
    NamedBatch batch = batch_named(asked_->first);
    if (is_given || !batch.start || !batch_named(asked_->last).start)
      fail("the batches of {} cannot be listed, so --batch takes one name{}", spec_.name,
           is_given ? "" : ", or a range of two dates");
    for (; batch.start && asked_->has(batch.name); batch = batch_named(name_like(batch.name, batch.end.value()))) {
      if (choice_.batches.size() == kMostBatchesNamedAhead)
        fail("the range has more than the limit of {} batches", kMostBatchesNamedAhead);
      if (known(batch.name) == nullptr || !known(batch.name)->is_skipped())
        choice_.batches.push_back({{batch}, Naming::InRange});
    }
  }

  void keep_last_dated() {
    std::vector<ChosenBatch>& batches = choice_.batches;
    if (batches.size() > 1 && batches.back().batch.named.name == kUndatedBatch) batches.pop_back();
    if (!batches.empty()) batches.erase(batches.begin(), batches.end() - 1);
  }

  [[nodiscard]] std::string extent_of(const std::vector<FoundBatch>& found) const {
    if (found.size() == 1) return format("the only batch of {} is {}", spec_.name, found[0].named.name);
    if (!found.empty())
      return format("the batches of {} run from {} to {}", spec_.name, found.front().named.name,
                    found.back().named.name);
    if (table_.is_by_column()) return format("{} has no rows, and so no batch", spec_.name);
    return format(
        "{} has no batch: no data file matches {}", spec_.name,
        shown_location(with_any_batch(spec_.where.locations.at(0), table_.batching().mention()), table_.masked()));
  }

  void say(const std::string& note) { choice_.notes.push_back(format("{}: {}", spec_.name, note)); }

  void finish() {
    constexpr size_t kMostNamed = 3;
    if (!unended_.empty())
      say(format("{} of {} {} for the period to end", grouped(rows_to_come_, "row"), list_of(unended_, kMostNamed),
                 rows_to_come_ == 1 ? "waits" : "wait"));
    if (!skipped_and_changed_.empty())
      say(format("{} changed after being skipped, and is checked only if --batch names it",
                 list_of(skipped_and_changed_, kMostNamed)));
    ledger_.refresh(spec_, refreshes_);
    std::set<std::string> names;
    for (const ChosenBatch& each : choice_.batches) names.insert(each.batch.named.name);
    table_.expect_to_open(names);
  }

  const SeriesRequest& run_;
  const BatchLedger& ledger_;
  BatchedTable& table_;
  const TableSpec& spec_;
  std::optional<BatchRange> asked_;
  /// On the table's wall clock.
  int64_t now_;
  std::map<std::string, KnownBatch> known_;

  BatchChoice choice_;
  uint64_t rows_to_come_ = 0;
  std::vector<std::string> unended_;
  std::vector<std::string> skipped_and_changed_;
  std::vector<BatchLedger::Refresh> refreshes_;
};

}  // namespace

std::optional<BatchRange> batches_asked_for(const Options& options, const Batching& batching) {
  std::optional<BatchRange> range;
  if (!options.batch.empty()) range = BatchRange::from(options.batch);
  if (const auto given = options.vars.find(batching.variable); given != options.vars.end()) {
    if (range && options.batch != given->second)
      fail("--batch and --var {} ask for different batches; give one of them", batching.variable);
    range = {given->second, given->second, true};
  }
  if (range && options.all_batches) fail("--all-batches does not go with --batch, or with --var {}", batching.variable);
  if (range && range->is_one) require_plain_batch_name(range->first);
  return range;
}

BatchChoice choose_batches(const SeriesRequest& run, const BatchLedger& ledger, BatchedTable& table) {
  return BatchChooser(run, ledger, table).choose();
}

}  // namespace sluice

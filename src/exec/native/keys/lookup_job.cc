#include <atomic>
#include <cstring>
#include <utility>

#include "exec/native/cell_counter.h"
#include "exec/native/keys/element_lookup_job.h"
#include "exec/native/keys/encode.h"
#include "exec/native/keys/key_outcomes.h"
#include "exec/native/keys/key_store.h"
#include "exec/native/keys/untyped_keys.h"

namespace sluice {
namespace {

/// The Column or Element node under each key's conversions.
std::vector<ExprPtr> columns_of(std::vector<ExprPtr> keys) {
  for (ExprPtr& key : keys) {
    while (!key->args.empty()) key = key->args[0];
  }
  return keys;
}

class LookupJob : public Job {
 public:
  LookupJob(const Lookup& lookup, ExprPtr filter, const JobSetting& setting, Spellings spellings)
      : lookup_(lookup),
        filter_(std::move(filter)),
        spellings_(spellings),
        columns_(columns_of(lookup.keys)),
        tallies_(setting.workers, Tally(setting)),
        encoders_(setting.workers),
        counters_(setting.workers),
        typed_parts_(setting.workers * lookup.keys.size()),
        keys_(setting, KeyStore::Repeats::Retain),
        other_keys_(setting, KeyStore::Repeats::Merge) {}

  const uint8_t* take(Rows& rows) override {
    const auto [keys, outcomes] = encode(lookup_.keys, lookup_.other.keys, filter_, rows);
    if (!indexed_) {
      keys_.add(rows.worker, keys, outcomes, rows.size, rows.first);
      count(keys, outcomes, rows);
      return outcomes;
    }
    uint8_t* tested = rows.scratch.room(rows.size);
    // The outcomes may lie there already.
    std::memmove(tested, outcomes, rows.size);
    other_keys_.test(rows.worker, keys, lookup_.must_exist, rows.size, tested);
    count(keys, tested, rows);
    return tested;
  }

  void take_other(Rows& rows, const OtherTable& other) override {
    const auto [keys, outcomes] = encode(other.keys, lookup_.keys, nullptr, rows);
    other_keys_.add(rows.worker, keys, other.filter ? looked_in(outcomes, *other.filter, rows) : outcomes, rows.size,
                    rows.first);
  }

  void other_is_complete(const OtherTable& /*other*/) override { indexed_ = other_keys_.try_to_index(); }
  [[nodiscard]] bool finds_failures_late() const override { return !indexed_; }

  void finish(Metric& out) override {
    for (const Tally& tally : tallies_) tally.add_to(out);
    keys_.look_up_in(other_keys_, lookup_.must_exist, out);
  }

  void add_bad_values_to(ValueCounts& total) const override {
    for (const Tally& tally : tallies_) total.merge(tally.bad_values);
    keys_.add_bad_values_to(total);
  }

 private:
  /// Each row's key, and what is to become of it.
  struct Encoded {
    const std::string_view* keys;
    const uint8_t* outcomes;
  };

  Encoded encode(const std::vector<ExprPtr>& keys, const std::vector<ExprPtr>& partners, const ExprPtr& filter,
                 Rows& rows) {
    std::vector<const Vector*> parts;
    for (size_t i = 0; i < keys.size(); ++i) {
      const Vector* part = &rows.evaluator.values(*keys[i]);
      const bool is_taken_as_it_is = lookup_.keeps_kinds && keys[i]->type.kind == partners[i]->type.kind;
      if (are_untyped(*keys[i], *partners[i]) && !is_taken_as_it_is) {
        VectorStore& store = typed_parts_[rows.worker * keys.size() + i];
        part = &type_keys(*part, rows.size, *keys[i], *partners[i], spellings_, store);
      }
      parts.push_back(part);
    }
    const uint8_t* outcomes = rows.select(key_outcomes(parts, nullptr, lookup_.nulls, rows), filter);
    return {encoders_[rows.worker].encode(parts, rows.size, nullptr, *keys[0]->locale), outcomes};
  }

  /// The outcomes of the other table's rows, less those that its filter leaves out. A row that the filter cannot read
  /// is there if that makes the check fail.
  const uint8_t* looked_in(const uint8_t* outcomes, const Expr& filter, Rows& rows) const {
    const uint8_t* wanted = rows.evaluator.truths(filter);
    const uint8_t also_taken = lookup_.must_exist ? kTrue : kUndecidable;
    // The outcomes may lie there already.
    uint8_t* kept = rows.scratch.room(rows.size);
    for (size_t row = 0; row < rows.size; ++row)
      kept[row] = wanted[row] == kTrue || wanted[row] == also_taken ? outcomes[row] : kSkipped;
    return kept;
  }

  void count(const std::string_view* keys, const uint8_t* outcomes, Rows& rows) {
    Tally& tally = tallies_[rows.worker];
    const uint64_t failed_before = tally.failed;
    const uint64_t unreadable_before = tally.unreadable;
    tally.count(outcomes, rows);
    if (tally.failed == failed_before || !tally.bad_values.is_counting()) return;
    for (size_t row = 0; row < rows.size; ++row) {
      if (outcomes[row] == kFalse) tally.bad_values.add(keys[row], 1);
    }
    if (tally.unreadable > unreadable_before) count_unreadable(outcomes, rows, tally.bad_values);
  }

  /// By their cells, as they have no key. A row that only the filter cannot read has one, so its value would be
  /// counted in two places.
  void count_unreadable(const uint8_t* outcomes, Rows& rows, ValueCounts& counts) {
    if (filter_) {
      const uint8_t* selected = rows.evaluator.truths(*filter_);
      for (size_t row = 0; row < rows.size; ++row) {
        if (outcomes[row] == kUndecidable && selected[row] == kUndecidable) counts.give_up();
      }
    }
    counters_[rows.worker].count(columns_, outcomes, kUndecidable, rows, counts);
  }

  const Lookup& lookup_;
  ExprPtr filter_;
  Spellings spellings_;
  /// Of the key's parts.
  std::vector<ExprPtr> columns_;
  std::vector<Tally> tallies_;
  std::vector<KeyEncoder> encoders_;
  std::vector<CellCounter> counters_;
  /// For each worker, one for each part of the key.
  std::vector<VectorStore> typed_parts_;
  KeyStore keys_;
  KeyStore other_keys_;
  /// Whether each key is looked up as it comes, and so need not be kept.
  bool indexed_ = false;
};

/// Whether the key holds values of JSON or SQLite, and its partner the cells of a text file.
bool meets_cells(const ExprPtr& key, const ExprPtr& partner) {
  return key->type.kind == Kind::Any && partner->type.kind == Kind::Cell;
}

bool any_meets_cells(const std::vector<ExprPtr>& keys, const std::vector<ExprPtr>& partners) {
  for (size_t i = 0; i < keys.size(); ++i) {
    if (meets_cells(keys[i], partners[i])) return true;
  }
  return false;
}

/// The cell `007` is the number 7, unless the other side writes numbers as text, when it is not `"7"`. Only all of that
/// side's values can tell, so the lookup is made both ways for as long as both are possible.
class TwoWayLookup : public Job {
 public:
  TwoWayLookup(const Lookup& lookup, const ExprPtr& filter, const JobSetting& setting)
      : lookup_(lookup),
        half_{setting.resources, setting.workers, setting.rows_kept, setting.key_quota / 2, setting.room_for_values},
        plain_(lookup, filter, half_, Spellings::Plain),
        any_(lookup, filter, half_, Spellings::Any) {}

  const uint8_t* take(Rows& rows) override {
    look_for_texts(lookup_.keys, lookup_.other.keys, rows);
    // The two differ only in which rows fail, and finish() says that.
    const bool takes_any = !met_number_as_text_;
    const uint8_t* outcomes = nullptr;
    if (!plain_ruled_out_) outcomes = plain_.take(rows);
    if (takes_any) outcomes = any_.take(rows);
    return outcomes;
  }

  void take_other(Rows& rows, const OtherTable& other) override {
    look_for_texts(other.keys, lookup_.keys, rows);
    plain_.take_other(rows, other);
    if (!met_number_as_text_) any_.take_other(rows, other);
  }

  void other_is_complete(const OtherTable& other) override {
    plain_ruled_out_ = !met_number_as_text_ && !any_meets_cells(lookup_.keys, other.keys);
    if (!plain_ruled_out_) plain_.other_is_complete(other);
    if (!met_number_as_text_) any_.other_is_complete(other);
  }

  [[nodiscard]] bool finds_failures_late() const override { return true; }

  void finish(Metric& out) override { (met_number_as_text_ ? plain_ : any_).finish(out); }

  void add_bad_values_to(ValueCounts& total) const override {
    (met_number_as_text_ ? plain_ : any_).add_bad_values_to(total);
  }

 private:
  void look_for_texts(const std::vector<ExprPtr>& keys, const std::vector<ExprPtr>& partners, Rows& rows) {
    for (size_t i = 0; i < keys.size() && !met_number_as_text_; ++i) {
      if (!meets_cells(keys[i], partners[i])) continue;
      if (holds_number_as_text(rows.evaluator.values(*keys[i]), rows.size, *partners[i])) met_number_as_text_ = true;
    }
  }

  const Lookup& lookup_;
  JobSetting half_;
  LookupJob plain_;
  LookupJob any_;
  std::atomic<bool> met_number_as_text_ = false;
  bool plain_ruled_out_ = false;
};

}  // namespace

std::unique_ptr<Job> job_for(const Lookup& lookup, const ExprPtr& filter, const JobSetting& setting) {
  if (lookup.keys[0]->op == Op::EachElement) return element_lookup_job(lookup, filter, setting);
  if (any_meets_cells(lookup.keys, lookup.other.keys) || any_meets_cells(lookup.other.keys, lookup.keys))
    return std::make_unique<TwoWayLookup>(lookup, filter, setting);
  return std::make_unique<LookupJob>(lookup, filter, setting, Spellings::Plain);
}

}  // namespace sluice

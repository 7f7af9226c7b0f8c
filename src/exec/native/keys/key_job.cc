#include <algorithm>
#include <atomic>
#include <utility>

#include "exec/native/keys/encode.h"
#include "exec/native/keys/key_store.h"
#include "exec/native/keys/untyped_keys.h"
#include "exec/native/list_guard.h"

namespace sluice {
namespace {

class KeyJob : public Job {
 public:
  KeyJob(const Measure& measure, const JobSetting& setting, Spellings spellings)
      : measure_(measure),
        spellings_(spellings),
        lookup_(measure.is<Lookup>()),
        uniqueness_(lookup_ ? Uniqueness{} : *measure.as<Uniqueness>()),
        looking_up_(lookup_ ? *measure.as<Lookup>() : Lookup{}),
        tallies_(setting.workers, Tally(setting.rows_kept)),
        encoders_(setting.workers),
        dictionaries_(setting.workers),
        typed_parts_(lookup_ ? setting.workers * measure.keys().size() : 0),
        keys_(setting, lookup_ ? KeyStore::Repeats::Retain : KeyStore::Repeats::Fail, uniqueness_.keep,
              uniqueness_.order_by != nullptr) {
    if (lookup_) other_keys_.emplace(setting, KeyStore::Repeats::Merge);
  }

  void take(Rows& rows) override {
    if (take_coded(rows)) return;
    auto [keys, outcomes] =
        encode(measure_.keys(), looking_up_.other_keys, uniqueness_.order_by, measure_.filter, rows);
    if (indexed_) {
      uint8_t* tested = static_cast<uint8_t*>(std::memmove(rows.scratch.room(rows.size), outcomes, rows.size));
      other_keys_->test(rows.worker, keys, looking_up_.must_exist, rows.size, tested);
      outcomes = tested;
    } else {
      keys_.add(rows.worker, keys, outcomes, rows.size, rows.first);
    }
    tallies_[rows.worker].count(outcomes, rows);
  }

  void take_other(Rows& rows) override {
    const auto [keys, outcomes] = encode(looking_up_.other_keys, measure_.keys(), nullptr, nullptr, rows);
    other_keys_->add(rows.worker, keys, outcomes, rows.size, rows.first);
  }

  void other_is_complete() override { indexed_ = other_keys_->try_to_index(); }

  void finish(Metric& out) override {
    for (const Tally& tally : tallies_) tally.add_to(out);
    if (lookup_) return keys_.look_up_in(*other_keys_, looking_up_.must_exist, out);
    keys_.find_repeats(out);
  }

 private:
  /// kTrue for a key to store, kUnknown for one that is not asserted, kUndecidable for one that cannot be read.
  const uint8_t* classify(const std::vector<const Vector*>& parts, const Vector* rank, Rows& rows) const {
    const size_t count = rows.size;
    const auto has_gaps = [&](const Vector* part) {
      return part != nullptr && part->states != nullptr && count_bytes(part->states, count, kPresent) < count;
    };
    if (std::ranges::none_of(parts, has_gaps) && !has_gaps(rank)) return nullptr;
    const Nulls nulls = lookup_ ? Nulls::SkipAny : uniqueness_.nulls;
    const size_t skip_from = nulls == Nulls::Equal ? SIZE_MAX : nulls == Nulls::SkipAny ? 1 : parts.size();
    uint8_t* outcomes = rows.scratch.room(count);
    for (size_t i = 0; i < count; ++i) {
      const auto state = [i](const Vector* part) {
        return part != nullptr && part->states != nullptr ? part->states[i] : 0;
      };
      size_t missing = 0;
      bool unreadable = state(rank) == kUnreadable;
      for (const Vector* part : parts) {
        missing += state(part) & kMissing;
        unreadable |= state(part) == kUnreadable;
      }
      outcomes[i] = unreadable ? kUndecidable : missing >= skip_from ? kUnknown : kTrue;
    }
    return outcomes;
  }

  /// Where the key is one column with a dictionary, each entry is encoded and hashed only once.
  bool take_coded(Rows& rows) {
    const Expr& key = *measure_.keys()[0];
    if (lookup_ || measure_.keys().size() > 1 || uniqueness_.order_by || key.op != Op::Column || key.cell_rules)
      return false;
    const Vector& stored = rows.columns[key.column];
    if (stored.codes == nullptr || (stored.layout != Layout::Texts && stored.layout != Layout::Integers)) return false;
    Dictionary& dictionary = dictionaries_[rows.worker];
    if (std::exchange(dictionary.id, stored.dictionary_id) != stored.dictionary_id) {
      const Vector entries{stored.type, stored.layout, stored.data};
      const std::string_view* keys =
          dictionary.encoder.encode(std::array{&entries}, stored.entries, nullptr, *key.locale);
      dictionary.keys.assign(keys, keys + stored.entries);
      dictionary.keys.push_back(missing_key());
    }
    const uint32_t* codes = stored.codes;
    if (stored.states != nullptr) {
      uint32_t* with_missing = dictionary.codes.room(rows.size);
      for (size_t i = 0; i < rows.size; ++i) with_missing[i] = stored.states[i] == kPresent ? codes[i] : stored.entries;
      codes = with_missing;
    }
    const uint8_t* outcomes = rows.select(classify({&stored}, nullptr, rows), measure_.filter);
    const auto keys = std::span(dictionary.keys).first(stored.entries + (stored.states != nullptr ? 1 : 0));
    keys_.add_coded(rows.worker, keys, dictionary.id, codes, outcomes, rows.size, rows.first);
    tallies_[rows.worker].count(outcomes, rows);
    return true;
  }

  /// Each row's key, and what is to become of it.
  std::pair<const std::string_view*, const uint8_t*> encode(const std::vector<ExprPtr>& keys,
                                                            const std::vector<ExprPtr>& partners,
                                                            const ExprPtr& order_by, const ExprPtr& filter,
                                                            Rows& rows) {
    std::vector<const Vector*> parts(keys.size());
    std::ranges::transform(keys, parts.begin(), [&](const ExprPtr& key) { return &rows.evaluator.values(*key); });
    for (size_t i = 0; i < partners.size(); ++i) {
      if (!are_untyped(*keys[i], *partners[i])) continue;
      VectorStore& store = typed_parts_[rows.worker * keys.size() + i];
      parts[i] = &type_keys(*parts[i], rows.size, *keys[i], *partners[i], spellings_, store);
    }
    const Vector* rank = order_by ? &rows.evaluator.values(*order_by) : nullptr;
    const uint8_t* outcomes = rows.select(classify(parts, rank, rows), filter);
    return {encoders_[rows.worker].encode(parts, rows.size, rank, *keys[0]->locale), outcomes};
  }

  struct Dictionary {
    uint64_t id = 0;
    KeyEncoder encoder;
    /// For each entry, and last for a missing value.
    std::vector<std::string_view> keys;
    Buffer<uint32_t> codes;
  };

  const Measure& measure_;
  Spellings spellings_;
  bool lookup_;
  Uniqueness uniqueness_;
  Lookup looking_up_;
  std::vector<Tally> tallies_;
  std::vector<KeyEncoder> encoders_;
  std::vector<Dictionary> dictionaries_;
  /// For each worker, one for each part of the key.
  std::vector<VectorStore> typed_parts_;
  KeyStore keys_;
  std::optional<KeyStore> other_keys_;
  /// Whether each key is looked up as it comes, and so need not be kept.
  bool indexed_ = false;
};

/// Whether the key holds values of JSON or SQLite, and its partner the cells of a text file.
bool meets_cells(const ExprPtr& key, const ExprPtr& partner) {
  return key->type.kind == Kind::Any && partner->type.kind == Kind::Cell;
}

bool any_meets_cells(const std::vector<ExprPtr>& keys, const std::vector<ExprPtr>& partners) {
  for (size_t i = 0; i < std::min(keys.size(), partners.size()); ++i) {
    if (meets_cells(keys[i], partners[i])) return true;
  }
  return false;
}

/// The cell `007` is the number 7, unless the other side writes numbers as text, when it is not `"7"`. Only all of that
/// side's values can tell, so the lookup is made both ways for as long as both are possible.
class TwoWayLookup : public Job {
 public:
  TwoWayLookup(const Measure& measure, const JobSetting& setting)
      : measure_(measure),
        looking_up_(*measure.as<Lookup>()),
        half_{setting.resources, setting.workers, setting.rows_kept, setting.key_quota / 2},
        plain_(measure, half_, Spellings::Plain),
        any_(measure, half_, Spellings::Any) {}

  void take(Rows& rows) override {
    look_for_texts(measure_.keys(), looking_up_.other_keys, rows);
    if (!plain_ruled_out_) plain_.take(rows);
    if (!met_number_as_text_) any_.take(rows);
  }

  void take_other(Rows& rows) override {
    look_for_texts(looking_up_.other_keys, measure_.keys(), rows);
    plain_.take_other(rows);
    if (!met_number_as_text_) any_.take_other(rows);
  }

  void other_is_complete() override {
    plain_ruled_out_ = !met_number_as_text_ && !any_meets_cells(measure_.keys(), looking_up_.other_keys);
    if (!plain_ruled_out_) plain_.other_is_complete();
    if (!met_number_as_text_) any_.other_is_complete();
  }

  void finish(Metric& out) override { (met_number_as_text_ ? plain_ : any_).finish(out); }

 private:
  void look_for_texts(const std::vector<ExprPtr>& keys, const std::vector<ExprPtr>& partners, Rows& rows) {
    for (size_t i = 0; i < keys.size() && !met_number_as_text_; ++i) {
      if (!meets_cells(keys[i], partners[i])) continue;
      if (holds_number_as_text(rows.evaluator.values(*keys[i]), rows.size, *partners[i])) met_number_as_text_ = true;
    }
  }

  const Measure& measure_;
  const Lookup& looking_up_;
  JobSetting half_;
  KeyJob plain_;
  KeyJob any_;
  std::atomic<bool> met_number_as_text_ = false;
  bool plain_ruled_out_ = false;
};

}  // namespace

std::unique_ptr<Job> key_job(const Measure& measure, const JobSetting& setting) {
  const auto* lookup = measure.as<Lookup>();
  if (lookup != nullptr &&
      (any_meets_cells(lookup->keys, lookup->other_keys) || any_meets_cells(lookup->other_keys, lookup->keys)))
    return guard_against_lists(std::make_unique<TwoWayLookup>(measure, setting), measure);
  return guard_against_lists(std::make_unique<KeyJob>(measure, setting, Spellings::Plain), measure);
}

}  // namespace sluice

#include <array>

#include "exec/native/keys/encode.h"
#include "exec/native/keys/key_outcomes.h"
#include "exec/native/keys/key_store.h"
#include "table/row_set.h"

namespace sluice {
namespace {

class UniquenessJob : public Job {
 public:
  UniquenessJob(const Uniqueness& uniqueness, ExprPtr filter, const JobSetting& setting)
      : uniqueness_(uniqueness),
        filter_(std::move(filter)),
        tallies_(setting.workers, Tally(setting)),
        encoders_(setting.workers),
        dictionaries_(setting.workers),
        taken_(setting.workers),
        keys_(setting, KeyStore::Repeats::Fail, uniqueness.keep, uniqueness.order_by != nullptr) {}

  const uint8_t* take(Rows& rows) override {
    const Vector* coded = coded_key(rows);
    const uint8_t* outcomes = coded != nullptr ? store_coded(*coded, rows) : store(rows);
    tallies_[rows.worker].count(outcomes, rows);
    return outcomes;
  }

  [[nodiscard]] bool finds_failures_late() const override { return true; }

  void finish(Metric& out) override {
    for (const Tally& tally : tallies_) tally.add_to(out);
    const uint64_t taken = out.failed - out.unreadable;
    keys_.find_repeats(out);
    std::get<Clashes>(out.own).taken = taken;
  }

  void add_bad_values_to(ValueCounts& total) const override {
    // A row that could not be read fails with no key to count it under.
    for (const Tally& tally : tallies_) {
      if (tally.unreadable > 0) total.give_up();
      total.merge(tally.bad_values);
    }
    keys_.add_bad_values_to(total);
  }

 private:
  struct Dictionary {
    uint64_t id = 0;
    KeyEncoder encoder;
    /// For each entry, and last for a missing value.
    std::vector<std::string_view> keys;
    Buffer<uint32_t> codes;
  };

  /// The key's column, if the key is nothing more than that and it has a dictionary.
  [[nodiscard]] const Vector* coded_key(const Rows& rows) const {
    const Expr& key = *uniqueness_.keys[0];
    const bool is_stored_column = key.op == Op::Column && !key.cell_rules;
    if (uniqueness_.keys.size() > 1 || uniqueness_.order_by || uniqueness_.taken || !is_stored_column) return nullptr;
    const Vector& stored = rows.columns[key.column];
    const bool has_plain_entries = stored.layout == Layout::Texts || stored.layout == Layout::Integers;
    return stored.codes != nullptr && has_plain_entries ? &stored : nullptr;
  }

  /// Returns each row's outcome, as store_coded() does.
  const uint8_t* store(Rows& rows) {
    std::vector<const Vector*> parts;
    for (const ExprPtr& key : uniqueness_.keys) parts.push_back(&rows.evaluator.values(*key));
    const Vector* rank = uniqueness_.order_by ? &rows.evaluator.values(*uniqueness_.order_by) : nullptr;
    const auto own_parts = std::span(parts).subspan(uniqueness_.group_parts);
    const uint8_t* outcomes = rows.select(key_outcomes(own_parts, rank, uniqueness_.nulls, rows), filter_);
    const std::string_view* keys = encoders_[rows.worker].encode(parts, rows.size, rank, locale());
    if (uniqueness_.taken) outcomes = fail_taken(keys, outcomes, rows);
    keys_.add(rows.worker, keys, outcomes, rows.size, rows.first);
    return outcomes;
  }

  const uint8_t* fail_taken(const std::string_view* keys, const uint8_t* outcomes, const Rows& rows) {
    uint8_t* marks = taken_[rows.worker].room(rows.size);
    if (!uniqueness_.taken->mark(rows.first, rows.size, marks)) return outcomes;
    ValueCounts& bad_values = tallies_[rows.worker].bad_values;
    for (size_t row = 0; row < rows.size; ++row) {
      const bool fails = marks[row] != 0 && outcomes[row] == kTrue;
      if (fails) bad_values.add(uniqueness_.order_by ? without_rank(keys[row]) : keys[row], 1);
      marks[row] = fails ? uint8_t{kFalse} : outcomes[row];
    }
    return marks;
  }

  /// Each entry of the dictionary is encoded and hashed only once.
  const uint8_t* store_coded(const Vector& stored, Rows& rows) {
    Dictionary& dictionary = dictionaries_[rows.worker];
    if (dictionary.id != stored.dictionary_id) encode_entries(stored, dictionary);
    const uint32_t* codes = stored.codes;
    size_t keys_in_use = stored.entries;
    if (stored.states != nullptr) {
      uint32_t* with_missing = dictionary.codes.room(rows.size);
      for (size_t i = 0; i < rows.size; ++i) with_missing[i] = stored.states[i] == kPresent ? codes[i] : stored.entries;
      codes = with_missing;
      ++keys_in_use;
    }
    const uint8_t* outcomes = rows.select(key_outcomes(std::array{&stored}, nullptr, uniqueness_.nulls, rows), filter_);
    keys_.add_coded(rows.worker, std::span(dictionary.keys).first(keys_in_use), dictionary.id, codes, outcomes,
                    rows.size, rows.first);
    return outcomes;
  }

  void encode_entries(const Vector& stored, Dictionary& dictionary) const {
    const Vector entries{stored.type, stored.layout, stored.data};
    const std::string_view* keys = dictionary.encoder.encode(std::array{&entries}, stored.entries, nullptr, locale());
    dictionary.id = stored.dictionary_id;
    dictionary.keys.assign(keys, keys + stored.entries);
    dictionary.keys.push_back(missing_key());
  }

  [[nodiscard]] const Locale& locale() const { return *uniqueness_.keys[0]->locale; }

  const Uniqueness& uniqueness_;
  ExprPtr filter_;
  // One for each worker.
  std::vector<Tally> tallies_;
  std::vector<KeyEncoder> encoders_;
  std::vector<Dictionary> dictionaries_;
  std::vector<Buffer<uint8_t>> taken_;

  KeyStore keys_;
};

}  // namespace

std::unique_ptr<Job> job_for(const Uniqueness& uniqueness, const ExprPtr& filter, const JobSetting& setting) {
  return std::make_unique<UniquenessJob>(uniqueness, filter, setting);
}

}  // namespace sluice

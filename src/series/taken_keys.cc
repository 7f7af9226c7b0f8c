#include "series/taken_keys.h"

#include <algorithm>
#include <map>

#include "base/digest.h"
#include "base/os/file_status.h"
#include "series/choice.h"
#include "series/list_batches.h"
#include "series/other_batch.h"

namespace sluice {
namespace {

bool looks_across(const PlannedCheck& check) { return check.check->claim.is_across_batches; }

bool are_same_batches(const std::vector<FoundBatch>& one, const std::vector<FoundBatch>& other) {
  return std::ranges::equal(one, other, [](const FoundBatch& a, const FoundBatch& b) {
    return a.named.name == b.named.name && a.fingerprint == b.fingerprint;
  });
}

std::string say_batch_is_gone(const std::string& table, const std::string& batch, std::string_view what_it_did,
                              std::string_view where) {
  return format(
      "the batch {0} {2}, and is no longer {3}, so its keys cannot be read; put it back, or leave it out for good with "
      "`sluice skip {1} --batch {0} --reason TEXT`",
      batch, table, what_it_did, where);
}

}  // namespace

void TakenKeys::add_published(const std::vector<history::KnownBatch>& known, Others& others) const {
  std::map<std::string, const history::KnownBatch*> lacking;
  for (const history::KnownBatch& batch : known) lacking[batch.standing.batch] = &batch;
  for (FoundBatch& batch : table_.batches_at(table_.spec().publish)) {
    const bool is_known = lacking.erase(batch.named.name) > 0;
    // Other things may lie beside the batches, as `lake/customers` does beside `lake/2026-11-01`.
    const bool has_another_form = own_.named.start && !batch.named.start && batch.named.name != kUndatedBatch;
    if (batch.named.name != own_.named.name && (is_known || !has_another_form))
      others.batches.push_back(std::move(batch));
  }
  for (const auto& [name, batch] : lacking) {
    const bool had_rows = batch->publication.stage == history::Publication::Stage::Done && batch->publication.rows > 0;
    if (had_rows && !batch->is_skipped() && name != own_.named.name)
      others.error = say_batch_is_gone(table_.spec().name, name, "was published", "at its `publish` path");
  }
}

void TakenKeys::add_passed(const std::vector<history::KnownBatch>& known, Others& others) {
  std::set<std::string> names = passed_;
  for (const history::KnownBatch& batch : known) {
    const bool was_published =
        batch.publication.stage != history::Publication::Stage::None && !table_.spec().publish.empty();
    if (batch.gate_was_open && !batch.was_absent && !batch.is_skipped() && !was_published)
      names.insert(batch.standing.batch);
  }
  names.erase(own_.named.name);
  for (const FoundBatch& published : others.batches) names.erase(published.named.name);
  if (names.empty()) return;
  if (table_.spec().is_stand_in || (!table_.can_be_listed() && !run_.data.empty())) {
    others.error =
        "the other batches are in no `publish` path, and their data was not given, so their keys cannot be read";
    return;
  }
  others.in_source = names;
  for (const FoundBatch& batch : table_.find_batches([](const std::string&) { return false; })) {
    if (names.erase(batch.named.name) > 0) others.batches.push_back(batch);
  }
  for (const std::string& name : names) {
    if (table_.can_be_listed()) others.error = say_batch_is_gone(table_.spec().name, name, "passed", "in the source");
    others.batches.push_back({batch_named(name)});
  }
}

TakenKeys::Others TakenKeys::find_others() {
  Others others;
  const bool has_path = !table_.spec().publish.empty();
  if (!has_path && !ledger_.has_history() && batches_asked_for(run_.options, table_.batching()))
    others.error = "with no `publish`, only the history knows which other batches have passed, and it is off";
  try {
    const std::vector<history::KnownBatch> known = ledger_.batches_of(table_.spec());
    if (has_path) add_published(known, others);
    if (!has_path || !run_.terms.publishes) {
      add_passed(known, others);
    } else if (run_.options.dry_run) {
      add_passed({}, others);
    }
  } catch (const Error& error) {
    others.error = error.what();
  }
  std::ranges::sort(others.batches, {}, [](const FoundBatch& batch) { return place_of_batch(batch.named.name); });
  return others;
}

std::filesystem::path TakenKeys::folder_of_indexes() const {
  if (ledger_.cache_folder().empty()) return {};
  const history::LineageKey key = ledger_.identity().lineage_of(table_.spec());
  const std::string whose = stable_digest(join({quote(key.env), quote(key.suite), quote(key.table)}, ","));
  return ledger_.cache_folder() / whose;
}

/// Empty for a key with a masked part, whose hashes would let guesses be tried.
std::string TakenKeys::name_of_index(const PlannedTable& table, const PlannedCheck& planned) const {
  const Check& check = *planned.check;
  if (std::ranges::any_of(check.claim.fields, [&](const std::string& field) { return table.masks.touches(field); }))
    return "";
  const Nulls nulls = check.claim.measures[0].as<Uniqueness>()->nulls;
  // A word that the filter names is not read as a missing value.
  return stable_digest(format("{} {} {} {}", quote(fold(join(check.claim.fields, "\n"))), static_cast<int>(nulls),
                              quote(check.filter_text), table_.reading_options()));
}

void TakenKeys::remove_unused_indexes(const PlannedTable& table) const {
  if (run_.options.dry_run || folder_of_indexes().empty()) return;
  std::set<std::string> in_use;
  for (const PlannedCheck& check : table.checks) {
    if (looks_across(check)) in_use.insert(name_of_index(table, check));
  }
  std::error_code ignored;
  for (const auto& index : std::filesystem::directory_iterator(folder_of_indexes(), ignored)) {
    if (index.is_directory(ignored) && !in_use.contains(index.path().filename()))
      std::filesystem::remove_all(index.path(), ignored);
  }
}

TableSpec TakenKeys::spec_of_other(const std::string& batch) const {
  require_plain_batch_name(batch);
  TableSpec spec = table_.spec_of(batch);
  if (others_.value().in_source.contains(batch)) {
    spec.opener = table_.opener_of(batch);
  } else {
    spec.where = location_of_output(spec.publish, spec);
    spec.source = nullptr;
  }
  return spec;
}

std::vector<KeysInBatch> TakenKeys::find_taken(const PlannedSuite& suite, const PlannedTable& table,
                                               const PlannedCheck& check) {
  const Resources& resources = run_.context.resources;
  const Measure& measure = suite.plan.measures[check.measures[0]];
  const std::string index_name = folder_of_indexes().empty() ? "" : name_of_index(table, check);
  const OwnKeys& own =
      own_keys_.emplace_back(KeyIndex(index_name.empty() ? "" : folder_of_indexes() / index_name),
                             hash_keys(*table.data, *measure.as<Uniqueness>(), table.spec.name, resources));
  const std::vector<FoundBatch>& others = others_.value().batches;
  if (others.empty()) return {};
  const KeySieve sieve(own.hashes, resources);
  const std::vector<KeyIndex::Finding> findings = own.index.look_in(others, sieve, resources);
  std::vector<KeysInBatch> taken;
  for (size_t i = 0; i < others.size(); ++i) {
    if (findings[i] == KeyIndex::Finding::SharesNone) continue;
    const std::string& name = others[i].named.name;
    try {
      OtherBatch other(spec_of_other(name), *check.check, table, suite.now, resources);
      if (findings[i] == KeyIndex::Finding::Unknown) {
        const KeyHashes hashes = hash_keys(other.table(), other.key(), table.spec.name, resources);
        if (!run_.options.dry_run) own.index.store(others[i], hashes);
        if (!sieve.shares_any_with(hashes)) continue;
      }
      RowSet rows = other.rows_with_its_keys(table, measure, resources);
      if (rows.size() > 0) taken.push_back({name, std::move(rows)});
    } catch (const Error& error) {
      fail("the keys of the batch {} cannot be read: {}", escape_bad_bytes(name), error.what());
    }
  }
  return taken;
}

void TakenKeys::add_to_plan(PlannedSuite& suite, size_t position) {
  PlannedTable& table = suite.tables[position];
  remove_unused_indexes(table);
  for (PlannedCheck& check : table.checks) {
    if (!looks_across(check) || !check.error.empty()) continue;
    if (!others_) others_ = find_others();
    try {
      if (!others_->error.empty()) throw Error(others_->error);
      check.taken = find_taken(suite, table, check);
    } catch (const Error& error) {
      check.error = format("{}{}: {}", check.check->place, check.check->name, error.what());
    }
    if (check.taken.empty()) continue;
    auto rows = std::make_shared<RowSet>();
    for (const KeysInBatch& other : check.taken) rows->merge(other.rows);
    // A check of the same key within the batch may share the measure.
    Measure measure = suite.plan.measures[check.measures[0]];
    std::get<Uniqueness>(measure.kind).taken = std::move(rows);
    const bool shows_values = suite.plan.counts_bad_values.contains(check.measures[0]);
    check.measures[0] = suite.plan.add(measure);
    if (shows_values) suite.plan.counts_bad_values.insert(check.measures[0]);
  }
}

std::optional<Place> TakenKeys::place_to_lock() const {
  if (!others_ || run_.options.dry_run || !table_.is_followed()) return std::nullopt;
  const std::string& publish = table_.spec().publish;
  std::filesystem::path folder = folder_of_indexes();
  std::string below;
  if (!publish.empty() && run_.publishes()) {
    const size_t start = publish.rfind('/', publish.find(table_.batching().mention())) + 1;
    folder = publish.substr(0, start) + ".";
    below = with_any_batch(publish.substr(start), table_.batching().mention());
    if (below.ends_with('/')) below.pop_back();
  }
  if (folder.empty()) return std::nullopt;
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  Place place((folder / ("batches-" + stable_digest(below).substr(0, 8))).string());
  place.name = "the batches of " + table_.spec().name;
  return place;
}

bool TakenKeys::still_hold() { return !others_ || are_same_batches(find_others().batches, others_->batches); }

void TakenKeys::index_own_keys() const {
  if (own_keys_.empty() || run_.options.dry_run || !table_.is_followed()) return;
  FoundBatch batch = own_;
  try {
    if (!table_.spec().publish.empty() && run_.publishes()) {
      const std::vector<FoundBatch> published = table_.batches_at(table_.spec().publish);
      const auto own =
          std::ranges::find(published, own_.named.name, [](const FoundBatch& each) { return each.named.name; });
      if (own == published.end()) return;
      batch = *own;
    }
  } catch (const Error&) {
    return;
  }
  for (const OwnKeys& keys : own_keys_) keys.index.store(batch, keys.hashes);
}

}  // namespace sluice

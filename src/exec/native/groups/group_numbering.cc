#include "exec/native/groups/group_numbering.h"

#include <algorithm>
#include <array>

#include "exec/native/keys/untyped_keys.h"

namespace sluice {

GroupNumbering::GroupNumbering(const GroupKeys& keys, uint64_t most_groups)
    : by_(keys), table_(most_groups), typed_parts_(keys.partners.size()) {}

std::span<const Vector* const> GroupNumbering::parts(Rows& rows) {
  for (size_t i = parts_.size(); i < by_.keys.size(); ++i) {
    const Expr& key = *by_.keys[i];
    const Vector* part = &rows.evaluator.values(key);
    if (!by_.partners.empty() && are_untyped(key, *by_.partners[i]))
      part = &type_keys(*part, rows.size, key, *by_.partners[i], Spellings::Plain, typed_parts_[i]);
    parts_.push_back(part);
  }
  return parts_;
}

const uint8_t* GroupNumbering::start(Rows& rows) {
  parts_.clear();
  keys_ = nullptr;
  const auto has_unreadable = [&rows](const Vector* part) {
    return part->states != nullptr && count_bytes(part->states, rows.size, kUnreadable) > 0;
  };
  const Vector* coded = coded_key(rows);
  if (coded != nullptr && !has_unreadable(coded)) return nullptr;
  uint8_t* marks = nullptr;
  for (const Vector* part : parts(rows)) {
    if (!has_unreadable(part)) continue;
    if (marks == nullptr) marks = std::fill_n(unreadable_.room(rows.size), rows.size, 0) - rows.size;
    for (size_t row = 0; row < rows.size; ++row) marks[row] |= part->states[row] == kUnreadable ? 1 : 0;
  }
  return marks;
}

const std::string_view* GroupNumbering::keys(Rows& rows) {
  const std::span<const Vector* const> values = parts(rows);
  if (keys_ == nullptr) keys_ = encoder_.encode(values, rows.size, nullptr, *by_.keys[0]->locale);
  return keys_;
}

const Vector* GroupNumbering::coded_key(const Rows& rows) const {
  const Expr& key = *by_.keys[0];
  const bool is_stored_column = key.op == Op::Column && !key.cell_rules;
  const bool is_typed_by_value = !by_.partners.empty() && are_untyped(key, *by_.partners[0]);
  if (by_.keys.size() > 1 || !is_stored_column || is_typed_by_value) return nullptr;
  const Vector& stored = rows.columns[key.column];
  const bool has_plain_entries = stored.layout == Layout::Texts || stored.layout == Layout::Integers;
  return stored.codes != nullptr && has_plain_entries ? &stored : nullptr;
}

GroupNumbering::Numbered GroupNumbering::number(Rows& rows) {
  GroupId* groups = groups_.room(rows.size);
  const Vector* coded = coded_key(rows);
  const bool is_complete =
      coded != nullptr ? number_by_dictionary(*coded, rows.size, groups) : table_.number(keys(rows), rows.size, groups);
  return {groups, is_complete};
}

/// An entry that no row uses makes a group with no rows, which is never judged.
bool GroupNumbering::number_by_dictionary(const Vector& stored, size_t count, GroupId* groups) {
  if (dictionary_id_ != stored.dictionary_id) {
    dictionary_id_ = stored.dictionary_id;
    const Vector entries{stored.type, stored.layout, stored.data};
    KeyEncoder encoder;
    const std::string_view* encoded =
        encoder.encode(std::array{&entries}, stored.entries, nullptr, *by_.keys[0]->locale);
    std::vector<std::string_view> keys(encoded, encoded + stored.entries);
    keys.push_back(missing_key());
    groups_of_entries_.resize(keys.size());
    all_entries_have_groups_ = table_.number(keys.data(), keys.size(), groups_of_entries_.data());
  }
  const GroupId* of_entries = groups_of_entries_.data();
  for (size_t row = 0; row < count; ++row) groups[row] = of_entries[stored.codes[row]];
  if (stored.states != nullptr) {
    const GroupId of_missing = groups_of_entries_.back();
    for (size_t row = 0; row < count; ++row) groups[row] = stored.states[row] == kPresent ? groups[row] : of_missing;
  }
  return all_entries_have_groups_;
}

void GroupNumbering::sort_into_partitions() {
  by_partition_.resize(kPartitions);
  for (GroupId group = 0; group < table_.size(); ++group)
    by_partition_[partition_of(GroupTable::hash_of(table_.key_of(group)))].push_back(group);
}

}  // namespace sluice

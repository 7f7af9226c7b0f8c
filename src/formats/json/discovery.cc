#include "formats/json/discovery.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "table/names.h"
#include "value/inside_list.h"

namespace sluice {
namespace {

KeyPath keys_of(const JsonField& field) {
  KeyPath keys;
  for (const JsonField* step = &field; step->parent != nullptr; step = step->parent) keys.push_back(step->key);
  std::ranges::reverse(keys);
  return keys;
}

}  // namespace

Discovery::Discovery(const File& file, const OpenRequest& open_request) : file_(file), fields_(open_request.fields) {
  fields_.insert(fields_.end(), open_request.other_fields.begin(), open_request.other_fields.end());
  for (const std::string& field : fields_) named_.insert(folded_path(field));
  for (const std::string& field : open_request.masked) masked_.insert(folded_path(field));
  reader_.admits = [this](const JsonField& parent, std::string_view key) { return admits(parent, key); };
  reader_.met = &met_;
}

/// An object may be a map with keys of its own in every row. Only its first keys, and those that the suite names, are
/// columns. In a masked object the keys may be the secret, so only the latter are.
bool Discovery::admits(const JsonField& parent, std::string_view key) const {
  if (parent.depth == 0) {
    if (parent.children.size() == kMaxColumns)
      fail("{}: there are more keys than the limit of {} columns", file_.name, kMaxColumns);
    return true;
  }
  constexpr size_t kFirstKeys = 256;
  const bool has_room = parent.children.size() < kFirstKeys && columns.size() < kMaxColumns;
  if (has_room && !is_masked(parent.path)) return true;
  const std::string path = folded_path(parent.path + "." + std::string(key));
  const auto next = named_.lower_bound(path);
  return next != named_.end() && next->starts_with(path);
}

bool Discovery::is_masked(const std::string& path) const {
  if (masked_.empty()) return false;
  const std::string folded = folded_path(path);
  for (size_t dot = folded.find('.'); dot != std::string::npos; dot = folded.find('.', dot + 1)) {
    if (masked_.contains(folded.substr(0, dot + 1))) return true;
  }
  return false;
}

void Discovery::see(std::string_view record) {
  arena_.clear();
  met_.clear();
  const bool valid = reader_.read(record, root_, arena_) == JsonObjectReader::Outcome::kRead;
  if (valid) any_valid = true;
  for (JsonField* field : met_) {
    const Value value = std::exchange(field->value, {});
    if (!valid) continue;
    const size_t position = position_of(*field);
    columns[position].see(is_many(value) ? Kind::Nested : value.kind);
  }
}

size_t Discovery::position_of(const JsonField& field) {
  const auto [entry, is_new] = positions_.try_emplace(&field, columns.size());
  if (is_new) {
    by_folded_name_[fold(field.path)].push_back(columns.size());
    columns.push_back({field.path, {Kind::Any}, field.depth > 1});
    paths.push_back(keys_of(field));
  }
  return entry->second;
}

bool Discovery::has_value(const std::string& field) const {
  const auto positions = by_folded_name_.find(fold(field));
  if (positions == by_folded_name_.end()) return false;
  std::vector<Column> alike;
  for (const size_t position : positions->second) alike.push_back(columns[position]);
  return alike[matching_columns(alike, field).at(0)].seen != Kind::Missing;
}

bool Discovery::has_every_field() {
  while (fields_met_ < fields_.size() && has_value(fields_[fields_met_])) ++fields_met_;
  return fields_met_ == fields_.size();
}

void Discovery::assume_fields() {
  std::unordered_set<std::string> taken;
  for (const std::string& field : fields_) {
    const bool is_new = taken.insert(fold(field)).second;
    if (!is_new) continue;
    columns.push_back({field, {Kind::Any}});
    paths.push_back({field});
  }
}

}  // namespace sluice

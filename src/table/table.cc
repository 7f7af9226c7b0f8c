#include "table/table.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/fail.h"
#include "base/text.h"
#include "table/names.h"

namespace sluice {
namespace {

std::string describe(const Column& column) {
  if (column.type.kind == Kind::Cell) return "text-file cells or a partition folder";
  if (column.type.kind == Kind::Any) return "JSON values";
  return std::string(column.type.local ? "local " : "").append(to_string(column.type.kind));
}

/// False if the two cannot be one column.
bool merge_types(Column& into, const Column& other) {
  Type& type = into.type;
  into.see(other.seen);
  into.null_words |= other.null_words;
  if (type.kind == Kind::Missing) type = other.type;
  type.scale = std::max(type.scale, other.type.scale);
  type.huge |= other.type.huge;
  type.single &= other.type.single || other.type.kind == Kind::Missing;
  return other.type.kind == Kind::Missing || (type.kind == other.type.kind && type.local == other.type.local);
}

/// A few of many notes that differ only by their file.
void add_capped(std::vector<std::string>& notes, std::vector<std::string> more) {
  constexpr size_t kMost = 10;
  if (more.size() > kMost) {
    more[kMost] = format("and {} like these", counted(more.size() - kMost, "more note"));
    more.resize(kMost + 1);
  }
  notes.insert(notes.end(), more.begin(), more.end());
}

}  // namespace

Table::Table(std::vector<Part> files, std::vector<std::string> passed_over)
    : parts_(std::move(files)), passed_over_(std::move(passed_over)) {
  SLUICE_ASSERT(!parts_.empty() && parts_.size() <= kMostParts);
  merge_columns();
}

Table::Table(std::shared_ptr<Source> source) : parts_{{.source = std::move(source)}} { merge_columns(); }

void Table::merge_columns() {
  std::vector<size_t> first_seen_in;
  const ColumnIndex merged(columns_);
  for (size_t p = 0; p < parts_.size(); ++p) {
    const Part& part = parts_[p];
    std::vector<Column> own = part.source->columns();
    const size_t stored = own.size();
    for (const auto& [key, value] : part.partition)
      own.push_back({.name = key, .type = {Kind::Cell}, .null_words = true});
    const ColumnIndex in_file(part.source->columns());
    std::unordered_set<std::string_view> own_names;
    std::vector<size_t>& positions = positions_.emplace_back(columns_.size(), kAbsent);
    for (size_t i = 0; i < own.size(); ++i) {
      // A file that holds its partition's column keeps its own values.
      if (i >= stored && !in_file.matching(own[i].name).empty()) continue;
      const auto is_free = [&](size_t column) {
        return positions[column] == kAbsent && columns_[column].child == own[i].child;
      };
      size_t column = i;
      if (p > 0 && !(i < columns_.size() && columns_[i].name == own[i].name && is_free(i))) {
        if (own_names.empty()) std::ranges::transform(own, std::inserter(own_names, own_names.end()), &Column::name);
        const std::vector<size_t> candidates = merged.matching(own[i].name);
        // A near match is not taken from a later column of this file that has the very name.
        const auto found = std::ranges::find_if(candidates, [&](size_t candidate) {
          const std::string& name = columns_[candidate].name;
          return is_free(candidate) && (name == own[i].name || !own_names.contains(name));
        });
        column = found != candidates.end() ? *found : columns_.size();
      }
      if (column >= columns_.size()) {
        columns_.push_back(own[i]);
        first_seen_in.push_back(p);
        positions.push_back(i);
        continue;
      }
      positions[column] = i;
      if (!merge_types(columns_[column], own[i])) {
        fail("column {} has conflicting types: {} in {}, but {} in {}", quote(own[i].name), describe(columns_[column]),
             parts_[first_seen_in[column]].file->name, describe(own[i]), part.file->name);
      }
    }
  }
}

Residence Table::residence() const {
  const Part& first = parts_.front();
  if (first.file) return Residence::Files;
  if (first.source->holds_session()) return Residence::Database;
  return first.source->streams() ? Residence::Memory : Residence::Engine;
}

uint64_t Table::empty_rows() const {
  uint64_t rows = 0;
  for (const Part& part : parts_) rows += part.source->empty_rows();
  return rows;
}

std::string Table::why_malformed(const Record& record) const {
  return parts_.at(part_of(record.id)).source->why_malformed(record.malformed.value());
}

bool Table::has_rows(const Resources& resources) const {
  return std::ranges::any_of(parts_, [&](const Part& part) {
    const auto pass = part.source->scan({.resources = resources});
    Batch batch;
    return pass->reader()->next(batch);
  });
}

std::vector<std::string> Table::notes() const {
  std::vector<std::string> of_files;
  for (const std::string& name : passed_over_)
    of_files.push_back(format("passed over {}, which is named as a manifest, or an unfinished or spare copy", name));
  for (const Part& part : parts_) std::ranges::move(part.source->notes(), std::back_inserter(of_files));
  std::vector<std::string> of_columns;
  for (size_t column = 0; column < columns_.size(); ++column) {
    std::vector<size_t> without;
    for (size_t part = 0; part < parts_.size(); ++part) {
      if (position_in(part, column) == kAbsent) without.push_back(part);
    }
    if (without.empty() || columns_[column].child) continue;
    of_columns.push_back(format("column {} is absent from {}{}, and counts as missing there",
                                quote(columns_[column].name), parts_[without[0]].file->name,
                                without.size() > 1 ? " and " + counted(without.size() - 1, "other file") : ""));
  }
  std::vector<std::string> notes;
  add_capped(notes, std::move(of_files));
  add_capped(notes, std::move(of_columns));
  return notes;
}

std::vector<Record> Table::fetch(std::span<const RowId> ids, const Resources& resources) const {
  std::vector<Record> records;
  while (records.size() < ids.size()) {
    const size_t p = part_of(ids[records.size()]);
    std::vector<uint64_t> rows;
    for (size_t i = records.size(); i < ids.size() && part_of(ids[i]) == p; ++i) rows.push_back(row_in_part(ids[i]));
    const Part& part = parts_[p];
    const std::vector<Column>& stored = part.source->columns();
    std::vector<Record> fetched = part.source->fetch(rows, resources);
    if (fetched.size() != rows.size())
      fail("{} changed while it was being read", part.file ? part.file->name : "the table");
    for (Record& record : fetched) {
      record.id = ids[records.size()];
      if (part.file) record.file = part.file->name;
      std::unordered_map<std::string, std::string> renamed;
      for (size_t column = 0; column < columns_.size() && !record.malformed; ++column) {
        const size_t position = position_in(p, column);
        const Column& merged = columns_[column];
        if (position == kAbsent || position >= stored.size()) {
          const auto* value = position != kAbsent ? &part.partition[position - stored.size()].second : nullptr;
          record.add(merged.name, value != nullptr && *value ? Value::of(Kind::Cell, **value) : Value{}, merged.child);
        } else if (stored[position].name != merged.name) {
          renamed.emplace(stored[position].name, merged.name);
        }
      }
      for (size_t i = 0; i < record.fields.size() && !renamed.empty(); ++i) {
        if (auto entry = renamed.extract(record.fields[i].name)) record.fields[i].name = entry.mapped();
      }
      records.push_back(std::move(record));
    }
  }
  return records;
}

}  // namespace sluice

#include "table/table.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <unordered_map>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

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

Residence Table::residence() const {
  const Part& first = parts_.front();
  if (first.file) return Residence::Files;
  if (first.source->holds_session()) return Residence::Database;
  return first.source->streams() ? Residence::Memory : Residence::Engine;
}

std::optional<size_t> Table::stored_position(size_t part, size_t column) const {
  const size_t position = position_in(part, column);
  if (position >= parts_[part].source->columns().size()) return std::nullopt;
  return position;
}

std::unique_ptr<Table> Table::with_parts(std::vector<Part> parts, std::vector<std::string> notes) const {
  auto table = std::make_unique<Table>(std::move(parts), passed_over_);
  table->added_notes_ = std::move(notes);
  return table;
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
  std::vector<std::string> notes = added_notes_;
  add_capped(notes, std::move(of_files));
  add_capped(notes, notes_of_absent_columns());
  return notes;
}

std::vector<std::string> Table::notes_of_absent_columns() const {
  std::vector<std::string> notes;
  for (size_t column = 0; column < columns_.size(); ++column) {
    if (columns_[column].child) continue;
    std::vector<size_t> without;
    for (size_t part = 0; part < parts_.size(); ++part) {
      if (position_in(part, column) == kAbsent) without.push_back(part);
    }
    if (without.empty()) continue;
    std::string files = parts_[without[0]].file->name;
    if (without.size() > 1) files += " and " + counted(without.size() - 1, "other file");
    notes.push_back(
        format("column {} is absent from {}, and counts as missing there", quote(columns_[column].name), files));
  }
  return notes;
}

Value Table::supplied_value(size_t part, size_t column) const {
  const size_t position = position_in(part, column);
  if (position == kAbsent) return {};
  const size_t stored = parts_[part].source->columns().size();
  SLUICE_ASSERT(position >= stored);
  const std::optional<std::string>& text = parts_[part].partition[position - stored].second;
  return text ? Value::of(Kind::Cell, *text) : Value{};
}

void Table::widen(size_t part, Record& record) const {
  const std::vector<Column>& stored = parts_[part].source->columns();
  std::unordered_map<std::string, std::string> renamed;
  for (size_t column = 0; column < columns_.size(); ++column) {
    const Column& merged = columns_[column];
    const size_t position = position_in(part, column);
    const bool is_stored = position < stored.size();
    if (!is_stored) {
      record.add(merged.name, supplied_value(part, column), merged.child);
    } else if (stored[position].name != merged.name) {
      renamed.emplace(stored[position].name, merged.name);
    }
  }
  for (Record::Field& field : record.fields) {
    // Of several fields with one name, only the first is renamed.
    const auto renaming = renamed.extract(field.name);
    if (renaming) field.name = renaming.mapped();
  }
}

std::vector<Record> Table::fetch(std::span<const RowId> ids, const Resources& resources) const {
  SLUICE_ASSERT(std::ranges::is_sorted(ids));
  std::map<size_t, std::vector<uint64_t>> rows_by_part;
  for (const RowId id : ids) rows_by_part[part_of(id)].push_back(row_in_part(id));

  std::vector<Record> records;
  for (const auto& [part, rows] : rows_by_part) {
    const std::shared_ptr<const File>& file = parts_[part].file;
    std::vector<Record> fetched = parts_[part].source->fetch(rows, resources);
    if (fetched.size() != rows.size()) fail("{} changed while it was being read", file ? file->name : "the table");
    for (size_t i = 0; i < rows.size(); ++i) {
      Record& record = records.emplace_back(std::move(fetched[i]));
      record.id = row_id(part, rows[i]);
      if (file) record.file = file->name;
      if (!record.malformed) widen(part, record);
    }
  }
  return records;
}

}  // namespace sluice

// Matches the columns of a table's parts by name, and gives each column of the table one type.
#include <algorithm>
#include <optional>
#include <unordered_set>

#include "base/fail.h"
#include "base/text.h"
#include "table/names.h"
#include "table/table.h"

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

/// Those of its source, and then one for each of its folders.
std::vector<Column> columns_of(const Table::Part& part) {
  std::vector<Column> columns = part.source->columns();
  for (const auto& [key, value] : part.partition)
    columns.push_back({.name = key, .type = {Kind::Cell}, .null_words = true});
  return columns;
}

}  // namespace

/// Fills in Table::columns_ and Table::positions_, a part at a time.
class Table::ColumnMerger {
 public:
  explicit ColumnMerger(Table& table) : table_(table), columns_(table.columns_), index_(table.columns_) {}

  void add_part(const Part& part) {
    const bool is_first_part = table_.positions_.empty();
    own_names_.clear();
    own_ = columns_of(part);
    positions_.assign(columns_.size(), kAbsent);
    const ColumnIndex stored(part.source->columns());
    for (size_t position = 0; position < own_.size(); ++position) {
      const bool is_from_folder = position >= part.source->columns().size();
      // A file that holds its partition's column keeps its own values.
      if (is_from_folder && !stored.matching(own_[position].name).empty()) continue;
      const std::optional<size_t> column = is_first_part ? std::nullopt : match(position);
      if (column) {
        merge_into(*column, part, position);
      } else {
        append(part, position);
      }
    }
    table_.positions_.push_back(positions_);
  }

 private:
  /// The table's column that the part's column at this position belongs to, if it has one yet.
  std::optional<size_t> match(size_t position) {
    const Column& own = own_[position];
    const bool is_in_same_place = position < columns_.size() && columns_[position].name == own.name;
    if (is_in_same_place && can_take(position, own)) return position;
    for (const size_t column : index_.matching(own.name)) {
      // A near match is not taken from another column of this file that has the very name.
      const bool is_anothers = columns_[column].name != own.name && part_has_name(columns_[column].name);
      if (can_take(column, own) && !is_anothers) return column;
    }
    return std::nullopt;
  }

  [[nodiscard]] bool can_take(size_t column, const Column& own) const {
    return positions_[column] == kAbsent && columns_[column].child == own.child;
  }

  bool part_has_name(std::string_view name) {
    if (own_names_.empty()) {
      for (const Column& own : own_) own_names_.insert(own.name);
    }
    return own_names_.contains(name);
  }

  void append(const Part& part, size_t position) {
    columns_.push_back(own_[position]);
    first_seen_in_.push_back(&part);
    positions_.push_back(position);
  }

  void merge_into(size_t column, const Part& part, size_t position) {
    const Column& own = own_[position];
    positions_[column] = position;
    if (merge_types(columns_[column], own)) return;
    fail("column {} has conflicting types: {} in {}, but {} in {}", quote(own.name), describe(columns_[column]),
         first_seen_in_[column]->file->name, describe(own), part.file->name);
  }

  Table& table_;
  std::vector<Column>& columns_;
  ColumnIndex index_;
  std::vector<const Part*> first_seen_in_;

  // Of the part that is being added:
  std::vector<Column> own_;
  /// Filled when first needed, which for most parts is never.
  std::unordered_set<std::string_view> own_names_;
  std::vector<size_t> positions_;
};

void Table::merge_columns() {
  ColumnMerger merger(*this);
  for (const Part& part : parts_) merger.add_part(part);
}

}  // namespace sluice

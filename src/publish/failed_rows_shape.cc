#include "publish/failed_rows_shape.h"

#include <algorithm>
#include <unordered_set>

#include "base/added_columns.h"
#include "base/fail.h"

namespace sluice {

FailedRowsShape::FailedRowsShape(const PlannedSuite& suite, const std::vector<FailedRows>& failed,
                                 std::optional<size_t> only_table)
    : mappings_(suite.tables.size()) {
  size_t tables = 0;
  for (size_t number = 0; number < suite.tables.size(); ++number) {
    if (only_table && number != *only_table) continue;
    const PlannedTable& table = suite.tables[number];
    const bool is_in_file = table.data && (!failed[number].empty() || table.spec.has_own_checks());
    if (!is_in_file) continue;
    ++tables;
    mappings_[number] = add_table(table);
  }
  std::vector<std::string> own(columns_.size());
  std::ranges::transform(columns_, own.begin(), &Column::name);
  const auto add_own = [&](std::string_view name, Kind kind) {
    columns_.push_back({added_column_name(name, own), {kind}});
    return columns_.size() - 1;
  };
  added_.file = add_own(kFileColumn, Kind::Text);
  added_.row = add_own(kRowColumn, Kind::Integer);
  added_.failed_checks = add_own(kFailedChecksColumn, Kind::Text);
  if (tables > 1) added_.table = add_own(kTableColumn, Kind::Text);
}

std::vector<FailedRowsShape::Mapping> FailedRowsShape::add_table(const PlannedTable& table) {
  const std::vector<Column>& own = table.data->columns();
  std::unordered_set<std::string> taken;
  for (const Column& column : own) taken.insert(column.name);
  // How many columns of each name have been met. The first keeps the name, and the others are numbered.
  std::unordered_map<std::string, int> copies;
  std::vector<Mapping> mappings;
  for (size_t position = 0; position < own.size(); ++position) {
    Column column = own[position];
    if (column.child) continue;
    if (table.masks.touches(column.name)) column.type = {Kind::Text};
    int& copy = copies[column.name];
    ++copy;
    if (copy > 1) {
      while (taken.contains(format("{} ({})", column.name, copy))) ++copy;
      column.name = format("{} ({})", column.name, copy);
    }
    const size_t in_file = add_column(column);
    mappings.push_back({position, in_file});
  }
  return mappings;
}

size_t FailedRowsShape::add_column(const Column& column) {
  const auto [known, is_new] = by_name_.try_emplace(column.name, columns_.size());
  if (is_new) columns_.push_back(column);
  Type& type = columns_[known->second].type;
  if (type != column.type) type = {Kind::Text};
  return known->second;
}

}  // namespace sluice

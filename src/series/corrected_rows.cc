#include "series/corrected_rows.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/fail.h"
#include "base/list_of.h"
#include "base/text.h"

namespace sluice {

CorrectedRows::CorrectedRows(const HeldFile& fixed, const QuarantinedRows& held, const std::vector<RowId>& rows,
                             const Resources& resources)
    : name_(fixed.part.file->name),
      has_one_column_(fixed.part.source->columns().size() <= fixed.added_columns().size() + 1),
      fixed_(read_cells(fixed, rows.size(), resources)) {
  std::vector<size_t> starts;
  for (size_t file = 0; file < held.files().size(); ++file) {
    starts.push_back(held_.size());
    std::ranges::move(read_cells(held.files()[file], held.rows_in(file), resources), std::back_inserter(held_));
  }
  for (const RowId row : rows) own_.push_back(starts[part_of(row)] + row_in_part(row));
}

std::vector<CorrectedRows::Cells> CorrectedRows::read_cells(const HeldFile& file, uint64_t rows,
                                                            const Resources& resources) {
  if (rows == 0) return {};
  std::vector<uint64_t> numbers(rows);
  std::iota(numbers.begin(), numbers.end(), 0);
  const std::vector<std::string> added = file.added_columns();
  std::vector<Cells> all;
  for (const Record& record : file.part.source->fetch(numbers, resources)) {
    Cells& cells = all.emplace_back();
    for (const Record::Field& field : record.fields) {
      if (field.child || !field.value.present()) continue;
      if (field.name == file.added.failed_checks) cells.failed_checks = to_text(field.value);
      if (std::ranges::count(added, field.name) == 0) cells.texts[field.name] = to_text(field.value);
    }
  }
  return all;
}

void CorrectedRows::require_to_be_their_own() const {
  // A value that many rows have does not tell them apart.
  constexpr size_t kMostRowsWithAValue = 20;
  std::map<std::pair<std::string_view, std::string_view>, std::vector<size_t>> rows_with;
  for (size_t row = 0; row < held_.size(); ++row) {
    for (const auto& [column, text] : held_[row].texts) rows_with[{column, text}].push_back(row);
  }
  for (size_t row = 0; row < fixed_.size(); ++row) {
    std::map<size_t, size_t> cells_shared;
    for (const auto& [column, text] : fixed_[row].texts) {
      const auto found = rows_with.find({column, text});
      if (found == rows_with.end() || found->second.size() > kMostRowsWithAValue) continue;
      for (const size_t held : found->second) ++cells_shared[held];
    }
    const size_t with_its_own = cells_shared[own_[row]];
    if (std::ranges::none_of(cells_shared, [&](const auto& other) { return other.second > with_its_own; })) continue;
    fail(
        "row {} of {} is more like another held row than the one with its `_file` and `_row`; if the table was "
        "checked again since you copied the quarantine, correct a fresh copy. Nothing was changed",
        row + 1, name_);
  }
}

void CorrectedRows::require_records_to_be_mended(const std::string& check) const {
  for (size_t row = 0; row < fixed_.size(); ++row) {
    const Cells& held = held_[own_[row]];
    if (held.texts.size() != 1 || held.failed_checks.find(check) == std::string::npos) continue;
    const auto& [column, record] = *held.texts.begin();
    const std::map<std::string, std::string>& now = fixed_[row].texts;
    if (!now.contains(column)) continue;
    const bool is_as_it_was = now.at(column) == record && record.find_first_of(",;|\t\"") != std::string::npos;
    if (is_as_it_was || column == "_record" || (now.size() == 1 && !has_one_column_))
      fail(
          "row {} of {} was a malformed record, and still stands whole in one field; put each value in its own "
          "column. Nothing was changed",
          row + 1, name_);
  }
}

std::string CorrectedRows::changes() const {
  constexpr size_t kMostColumnsNamed = 10;
  std::map<std::string, uint64_t> rows_by_column;
  for (size_t row = 0; row < fixed_.size(); ++row) {
    std::vector<std::pair<std::string, std::string>> differing;
    std::ranges::set_symmetric_difference(fixed_[row].texts, held_[own_[row]].texts, std::back_inserter(differing));
    std::set<std::string> columns;
    for (const auto& [column, text] : differing) columns.insert(column);
    for (const std::string& column : columns) ++rows_by_column[column];
  }
  std::vector<std::string> each;
  for (const auto& [column, rows] : rows_by_column) each.push_back(format("{} in {}", column, grouped(rows, "row")));
  return list_of(each, kMostColumnsNamed);
}

}  // namespace sluice

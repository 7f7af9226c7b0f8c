#include "series/held_rows.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "base/os/file_status.h"
#include "publish/existing.h"
#include "table/names.h"
#include "table/row_hashes.h"

namespace sluice {
namespace {

size_t position_of_added(const HeldFile& file, const std::string& name) {
  const std::vector<size_t> found = matching_columns(file.part.source->columns(), name);
  if (found.size() != 1)
    fail("{} must have the column {}, as the quarantine does, to tell which rows it corrects", file.part.file->name,
         name);
  return found[0];
}

/// A spreadsheet or a data frame may have made `21.0` of it.
std::optional<uint64_t> row_number_in(const Value& cell) {
  Arena unused;
  const Value number = read_as(cell, Kind::Integer, {}, unused);
  if (!number.present() || number.exact < 1) return std::nullopt;
  return static_cast<uint64_t>(number.exact);
}

OriginalRow original_of(const Record& record, const HeldKey& key, const HeldFile& file) {
  OriginalRow original{.file = hash_of_malformed(key.first), .row = key.second};
  const std::vector<std::string> added = file.added_columns();
  for (const Record::Field& field : record.fields) {
    if (field.child || field.value.missing() || std::ranges::count(added, field.name) > 0) continue;
    const uint64_t name = hash_of_column_name(field.name);
    // A malformed record stands whole in the only field that it has.
    const bool may_be_whole = original.cells.empty() && is_text(field.value.kind);
    original.as_malformed = may_be_whole ? hash_of_malformed(field.value.text()) : 1;
    original.cells.emplace_back(name, hash_of_cell(name, field.value));
  }
  if (original.cells.empty()) original.as_malformed = 1;
  return original;
}

}  // namespace

std::vector<HeldKey> keys_of_rows(const HeldFile& file, const Resources& resources) {
  const Table table({file.part}, {});
  if (!table.has_rows(resources)) return {};
  const size_t of_file = position_of_added(file, file.added.file);
  const size_t of_row = position_of_added(file, file.added.row);
  std::vector<HeldKey> keys;
  table.scan_part(0, {.columns = {of_file, of_row}, .resources = resources}, [&](const Batch& batch) {
    for (size_t row = 0; row < batch.size; ++row) {
      const std::string& name = file.part.file->name;
      if (batch.malformed != nullptr && batch.malformed[row] != 0)
        fail("row {} of {} is not well formed", keys.size() + 1, name);
      const Value source = batch.columns[of_file].at(row);
      const std::optional<uint64_t> number = row_number_in(batch.columns[of_row].at(row));
      if (!source.present() || !number)
        fail("row {} of {} lacks its {} or its {}", keys.size() + 1, name, file.added.file, file.added.row);
      keys.emplace_back(to_text(source), *number);
    }
  });
  return keys;
}

QuarantinedRows::QuarantinedRows(const TableLocation& where, const OpenRequest& open_request,
                                 const std::vector<Column>& columns)
    : resources_(open_request.resources) {
  const std::string path = where.base + where.locations.at(0);
  std::error_code ignored;
  if (!os::status_of(path) || std::filesystem::is_empty(path, ignored)) return;
  for (const FoundFile& found : find_files(where, open_request.masked).files) {
    const std::vector<HeldKey> keys = keys_of_rows(files_.emplace_back(found, open_request, columns), resources_);
    for (size_t row = 0; row < keys.size(); ++row) rows_.emplace(keys[row], row_id(files_.size() - 1, row));
    rows_by_file_.push_back(keys.size());
  }
}

uint64_t QuarantinedRows::rows() const { return rows_.size(); }

std::vector<RowId> QuarantinedRows::find(const std::vector<HeldKey>& keys, const std::string& name) const {
  std::vector<RowId> rows;
  std::map<RowId, size_t> first_use;
  for (const HeldKey& key : keys) {
    const size_t number = rows.size() + 1;
    // `_file` is not repeated, since any text may have been typed there.
    if (!holds(key))
      fail(
          "row {} of {} is not held: the quarantine has no row with its `_file` and `_row`, or that is of another "
          "batch, or was readmitted "
          "already; nothing was changed",
          number, name);
    if (rows_.count(key) > 1)
      fail("row {} of {} could be any of several held rows, whose files differ only in a masked folder", number, name);
    rows.push_back(rows_.find(key)->second);
    const auto [first, is_new] = first_use.try_emplace(rows.back(), number);
    if (!is_new)
      fail("rows {} and {} of {} correct the same held row; nothing was changed", first->second, number, name);
  }
  return rows;
}

std::vector<OriginalRow> QuarantinedRows::originals(const std::vector<RowId>& rows,
                                                    const std::vector<HeldKey>& keys) const {
  std::map<size_t, std::map<uint64_t, size_t>> by_file;
  for (size_t i = 0; i < rows.size(); ++i) by_file[part_of(rows[i])][row_in_part(rows[i])] = i;
  std::vector<OriginalRow> originals(rows.size());
  for (const auto& [file, wanted] : by_file) {
    std::vector<uint64_t> numbers;
    for (const auto& [row, position] : wanted) numbers.push_back(row);
    const std::vector<Record> records = files_[file].part.source->fetch(numbers, resources_);
    for (size_t i = 0; i < numbers.size(); ++i) {
      const size_t position = wanted.at(numbers[i]);
      originals[position] = original_of(records.at(i), keys[position], files_[file]);
    }
  }
  return originals;
}

}  // namespace sluice

// Matches corrected rows with those in a quarantine, by their `_file` and `_row`.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "publish/corrections.h"

namespace sluice {

/// A row's `_file` and `_row`.
using HeldKey = std::pair<std::string, uint64_t>;

/// For each of its rows, in order. Throws Error if one is not well formed, or lacks either.
std::vector<HeldKey> keys_of_rows(const HeldFile& file, const Resources& resources);

/// The rows at a quarantine path, file by file.
class QuarantinedRows {
 public:
  /// It has no files if nothing is there. `open_request` and `columns` are as for a HeldFile.
  QuarantinedRows(const TableLocation& where, const OpenRequest& open_request, const std::vector<Column>& columns);

  [[nodiscard]] const std::vector<HeldFile>& files() const { return files_; }
  [[nodiscard]] uint64_t rows_in(size_t file) const { return rows_by_file_[file]; }
  [[nodiscard]] uint64_t rows() const;
  [[nodiscard]] bool holds(const HeldKey& key) const { return rows_.contains(key); }

  /// For each of the keys of the file `name`, its row here, whose part is its file. Throws Error unless each is held,
  /// and comes once.
  [[nodiscard]] std::vector<RowId> find(const std::vector<HeldKey>& keys, const std::string& name) const;
  /// For each of those rows, with no `twins`.
  [[nodiscard]] std::vector<OriginalRow> originals(const std::vector<RowId>& rows,
                                                   const std::vector<HeldKey>& keys) const;

 private:
  Resources resources_;
  std::vector<HeldFile> files_;
  std::vector<uint64_t> rows_by_file_;
  std::multimap<HeldKey, RowId> rows_;
};

}  // namespace sluice

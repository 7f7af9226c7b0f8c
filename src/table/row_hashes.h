// Tells rows apart by what they hold. The hashes are stored, so they stay the same from release to release.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "table/table.h"

namespace sluice {

uint64_t hash_of_column_name(std::string_view name);
/// 0 for a missing value, so that a column with nothing in it changes no row's hash.
uint64_t hash_of_cell(uint64_t column_name, const Value& value);
/// Of a record that is not well formed.
uint64_t hash_of_malformed(std::string_view record);

/// A request for all of a table's columns, and its records' text.
ScanRequest request_for_whole_rows(const Table& table, const Resources& resources);

/// Any thread may call it.
class RowHasher {
 public:
  /// The columns that are `left_out`, and those that folders give, have no part in a hash. Nor, if any is left out, has
  /// the text of a malformed record.
  explicit RowHasher(const Table& table, const std::vector<bool>& left_out = {});

  /// For each row of a batch from request_for_whole_rows(): the sum of its cells' hashes.
  void hash(size_t part, const Batch& batch, std::vector<uint64_t>& hashes) const;

 private:
  const Table& table_;
  /// Positions among the table's, each with the hash of its name.
  std::vector<std::pair<size_t, uint64_t>> columns_;
  bool takes_malformed_ = true;
};

}  // namespace sluice

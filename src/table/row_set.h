#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "table/row_id.h"

namespace sluice {

/// Rows of a table, added in any order: all of them, at a bit each, or only the first few.
class RowSet {
 public:
  static constexpr size_t kAll = SIZE_MAX;

  explicit RowSet(size_t limit = kAll) : limit_(limit), bound_(limit == 0 ? 0 : UINT64_MAX) {}

  /// False if adding this row, or any later one, would change nothing.
  [[nodiscard]] bool wants(RowId row) const { return row < bound_; }
  void add(RowId row) {
    if (wants(row)) insert(row);
  }
  /// Adds each of `count` rows from `from` whose byte is `mark`. All the bytes are below 128.
  void add_marked(RowId from, size_t count, const uint8_t* marks, uint8_t mark);
  void merge(const RowSet& other);

  /// The first rows, ascending.
  [[nodiscard]] std::vector<RowId> first(size_t count = kAll) const;

  // Only for a set of all rows:
  [[nodiscard]] const RowSet& all() const { return *this; }
  [[nodiscard]] uint64_t size() const;
  [[nodiscard]] bool contains(RowId row) const;
  /// Writes 1 for each of `count` rows from `from` that is in the set, else 0. Returns whether any is.
  bool mark(RowId from, size_t count, uint8_t* out) const;
  /// Those that it has rows of, ascending.
  [[nodiscard]] std::vector<size_t> parts() const;

 private:
  static constexpr uint64_t kPageRows = 4096;
  using Page = std::array<uint64_t, kPageRows / 64>;

  void insert(RowId row);

  size_t limit_;
  RowId bound_;
  std::vector<RowId> heap_;
  std::unordered_map<uint64_t, Page> pages_;
};

/// The rows that fail a measure: all of them, or only the first few.
using KeptRows = RowSet;

}  // namespace sluice

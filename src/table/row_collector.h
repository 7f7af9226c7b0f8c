// One thread's failing rows, on their way to a KeptRows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <variant>
#include <vector>

#include "table/row_set.h"

namespace sluice {

/// The first few of the rows that are added, in whatever order they come. No row may be added twice.
class FirstRows {
 public:
  explicit FirstRows(size_t limit) : limit_(limit), bound_(limit == 0 ? 0 : UINT64_MAX) {}

  /// False if adding this row, or any later one, would change nothing.
  [[nodiscard]] bool wants(RowId row) const { return row < bound_; }
  void add(RowId row) {
    if (wants(row)) insert(row);
  }
  void add_marked(RowId from, size_t count, const uint8_t* marks, uint8_t mark);
  void add_to(RowSet& set) const;

 private:
  void insert(RowId row);

  size_t limit_;
  RowId bound_;
  /// With the last row on top.
  std::vector<RowId> heap_;
};

/// Every row that is added. They wait as plain bits, since a RowSet takes a block many times as fast as its rows.
class AllRows {
 public:
  void add(RowId row) { word_of(row) |= uint64_t{1} << (row % 64); }
  void add_marked(RowId from, size_t count, const uint8_t* marks, uint8_t mark);
  void add_to(RowSet& set) const;

 private:
  /// Less than a block, so that a table of many small files takes little room.
  static constexpr uint64_t kPageRows = 4096;
  using Page = std::array<uint64_t, kPageRows / 64>;

  uint64_t& word_of(RowId row) { return pages_[row / kPageRows][row % kPageRows / 64]; }
  void add_pages_to(RowSet& set) const;

  /// By their number.
  std::unordered_map<uint64_t, Page> pages_;
  /// The rows of earlier pages.
  RowSet packed_;
};

/// An AllRows or a FirstRows.
class RowCollector {
 public:
  static constexpr size_t kAll = SIZE_MAX;

  explicit RowCollector(size_t limit);

  [[nodiscard]] bool keeps_all() const { return std::holds_alternative<AllRows>(rows_); }
  [[nodiscard]] bool wants(RowId row) const { return keeps_all() || std::get<FirstRows>(rows_).wants(row); }
  void add(RowId row) {
    if (auto* few = std::get_if<FirstRows>(&rows_)) {
      few->add(row);
    } else {
      std::get<AllRows>(rows_).add(row);
    }
  }
  /// Adds each of `count` rows from `from` whose byte is `mark`. All the bytes are below 128.
  void add_marked(RowId from, size_t count, const uint8_t* marks, uint8_t mark);
  void add_to(RowSet& set) const;

 private:
  std::variant<FirstRows, AllRows> rows_;
};

}  // namespace sluice

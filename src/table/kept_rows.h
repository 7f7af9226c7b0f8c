// The rows that fail a measure: all of them if they are to be written or set aside, or else a few as examples.
#pragma once

#include <cstddef>
#include <cstdint>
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
  /// Ascending.
  [[nodiscard]] std::vector<RowId> first(size_t count = SIZE_MAX) const;

 private:
  void insert(RowId row);

  size_t limit_;
  RowId bound_;
  /// With the last row on top.
  std::vector<RowId> heap_;
};

/// A RowSet or FirstRows, whose members these are.
class KeptRows {
 public:
  static constexpr size_t kAll = SIZE_MAX;

  explicit KeptRows(size_t limit = kAll);

  [[nodiscard]] bool wants(RowId row) const {
    const auto* few = std::get_if<FirstRows>(&rows_);
    return few == nullptr || few->wants(row);
  }
  void add(RowId row) {
    if (auto* few = std::get_if<FirstRows>(&rows_)) {
      few->add(row);
    } else {
      std::get<RowSet>(rows_).add(row);
    }
  }
  void add_marked(RowId from, size_t count, const uint8_t* marks, uint8_t mark);
  /// One that keeps all rows must be given another such.
  void merge(const KeptRows& other);

  [[nodiscard]] std::vector<RowId> first(size_t count = SIZE_MAX) const;
  /// Null unless it keeps all rows.
  [[nodiscard]] const RowSet* all() const { return std::get_if<RowSet>(&rows_); }

 private:
  std::variant<FirstRows, RowSet> rows_;
};

}  // namespace sluice

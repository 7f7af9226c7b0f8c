#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "table/row_id.h"

namespace roaring::api {
struct roaring64_bitmap_s;
}

namespace sluice {

/// Any number of a table's rows, added in any order. Several threads may read it at once.
class RowSet {
 public:
  RowSet();
  RowSet(const RowSet& other);
  RowSet(RowSet&& other) noexcept = default;
  RowSet& operator=(const RowSet& other) { return *this = RowSet(other); }
  RowSet& operator=(RowSet&& other) noexcept = default;
  ~RowSet() = default;

  void add(RowId row);
  /// Adds each of `count` rows from `from` whose byte is `mark`. All the bytes are below 128.
  void add_marked(RowId from, size_t count, const uint8_t* marks, uint8_t mark);
  void merge(const RowSet& other);

  [[nodiscard]] uint64_t size() const;
  [[nodiscard]] bool contains(RowId row) const;
  /// The first rows, ascending.
  [[nodiscard]] std::vector<RowId> first(size_t count = SIZE_MAX) const;
  /// Writes 1 for each of `count` rows from `from` that is in the set, else 0. Returns whether any is.
  bool mark(RowId from, size_t count, uint8_t* out) const;
  /// Those that it has rows of, ascending.
  [[nodiscard]] std::vector<size_t> parts() const;

 private:
  using Bitmap = roaring::api::roaring64_bitmap_s;
  std::unique_ptr<Bitmap, void (*)(Bitmap*)> bitmap_;
};

}  // namespace sluice

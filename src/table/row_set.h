#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "table/row_id.h"

namespace roaring::api {
struct roaring64_bitmap_s;
struct roaring64_iterator_s;
}  // namespace roaring::api

namespace sluice {

/// Any number of a table's rows, added in any order. Several threads may read it at once.
class RowSet {
 public:
  /// A block is this many rows, from a multiple of the number.
  static constexpr uint64_t kBlockRows = uint64_t{1} << 16;
  /// A bit for each row of a block, the first row in the lowest bit of the first word.
  using BlockBits = std::array<uint64_t, kBlockRows / 64>;

  class Cursor;

  RowSet();
  RowSet(const RowSet& other);
  RowSet(RowSet&& other) noexcept = default;
  RowSet& operator=(const RowSet& other) { return *this = RowSet(other); }
  RowSet& operator=(RowSet&& other) noexcept = default;
  ~RowSet() = default;

  void add(RowId row);
  void add_block(RowId first, const BlockBits& bits);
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

/// Goes through a set's rows in order. The set must outlive it, and not change.
class RowSet::Cursor {
 public:
  /// Above every row.
  static constexpr RowId kEnd = UINT64_MAX;

  /// Starts at this row, or the next that there is.
  explicit Cursor(const RowSet& set, RowId from = 0);

  /// kEnd after the last.
  [[nodiscard]] RowId row() const { return at_ < count_ ? ahead_[at_] : kEnd; }
  void advance() {
    ++at_;
    if (at_ >= count_) read_ahead();
  }

 private:
  void read_ahead();

  using Iterator = roaring::api::roaring64_iterator_s;
  std::unique_ptr<Iterator, void (*)(Iterator*)> iterator_;
  std::array<RowId, 64> ahead_;
  size_t at_ = 0;
  size_t count_ = 0;
};

}  // namespace sluice

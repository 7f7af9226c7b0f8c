#pragma once

#include <cstdint>
#include <vector>

#include "exec/native/order/pile.h"
#include "exec/native/order/row_order.h"

namespace sluice {

/// Rows from a pile that cut it into pieces of about equal size, which follow each other in the order of a PileSorter.
class Splitters {
 public:
  /// The pile has at least two rows, and no piece has them all. It makes up to `pieces`, with a sample that takes
  /// about `memory` bytes at most.
  Splitters(const Pile& pile, const RowOrder& order, size_t pieces, uint64_t memory);

  /// Below kPartitions.
  [[nodiscard]] size_t piece_of(const PlacedRow& row) const;

 private:
  std::vector<PlacedRow> sample(const Pile& pile, uint64_t wanted, uint64_t memory);
  [[nodiscard]] bool precedes(const PlacedRow& a, const PlacedRow& b) const;
  /// Whether leading words alone put it in order with the first splitter.
  [[nodiscard]] bool is_like_first(const PlacedRow& row) const;

  RowOrder order_;
  Arena arena_;
  /// Each is the first row of a piece after the first.
  std::vector<PlacedRow> rows_;
  /// Their leading words, filled up to kPartitions. Empty unless all are of one group and one family.
  std::vector<uint64_t> words_;
};

}  // namespace sluice

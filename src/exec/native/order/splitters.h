#pragma once

#include <cstdint>
#include <vector>

#include "exec/native/order/pile.h"
#include "exec/native/order/row_order.h"

namespace sluice {

/// Rows that cut those like them into pieces of about equal size, which follow each other in the order of a PileSorter.
class Splitters {
 public:
  static constexpr size_t kSamplesForEach = 16;

  /// It makes from two to `pieces`. The sample has at least two rows, and no piece has them all.
  Splitters(std::vector<PlacedRow> sample, const RowOrder& order, size_t pieces);

  /// Below kPartitions.
  [[nodiscard]] size_t piece_of(const PlacedRow& row) const;

 private:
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

/// About `wanted` rows, evenly spread, or fewer if they would take more than `memory` bytes of `arena`, but at least
/// two.
std::vector<PlacedRow> sample_of(const Pile& pile, const RowOrder& order, uint64_t wanted, uint64_t memory,
                                 Arena& arena);

}  // namespace sluice

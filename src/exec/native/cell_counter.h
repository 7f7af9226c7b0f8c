#pragma once

#include <cstdint>
#include <vector>

#include "exec/native/job.h"
#include "exec/native/keys/encode.h"

namespace sluice {

/// Counts the cells that some columns have in a batch's failing rows, and touches no other row. One for each thread.
class CellCounter {
 public:
  /// Of the rows whose outcome is `outcome`. `columns` are Column nodes.
  void count(const std::vector<ExprPtr>& columns, const uint8_t* outcomes, uint8_t outcome, const Rows& rows,
             ValueCounts& counts);

 private:
  /// A row of the batch, and how many it stands for.
  struct Picked {
    size_t row;
    uint64_t copies;
  };

  void pick_each(const uint8_t* outcomes, uint8_t outcome, size_t count);
  /// Leaves one row for each entry of the column's dictionary.
  void merge_by_code(const Vector& column);
  /// Returns false if a cell cannot be read.
  bool gather(const std::vector<ExprPtr>& columns, const Rows& rows);

  std::vector<Picked> picked_;
  /// For each code. All are 0 between batches.
  std::vector<uint32_t> copies_;
  /// The picked rows' cells, one column after another.
  std::vector<Value> cells_;
  KeyEncoder encoder_;
};

}  // namespace sluice

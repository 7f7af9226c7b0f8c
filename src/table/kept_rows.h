#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "table/row_collector.h"
#include "table/row_set.h"

namespace sluice {

/// The rows that fail a measure: all of them if they are to be written or set aside, or else a few as examples.
class KeptRows {
 public:
  static constexpr size_t kAll = RowCollector::kAll;

  explicit KeptRows(size_t limit = kAll) : limit_(limit) {}

  /// `collected` must have the same limit.
  void add(const RowCollector& collected);

  /// Ascending, and no more than the limit.
  [[nodiscard]] std::vector<RowId> first(size_t count = SIZE_MAX) const;
  /// Null unless it keeps all rows.
  [[nodiscard]] const RowSet* all() const { return limit_ == kAll ? &rows_ : nullptr; }

 private:
  size_t limit_;
  /// With a limit, each thread's first rows. Those past the limit have gaps between them.
  RowSet rows_;
};

}  // namespace sluice

#pragma once

#include <string>
#include <vector>

#include "plan/planner.h"
#include "table/failed_rows.h"

namespace sluice {

/// How one of a table's files differs from what is published of it.
struct PartChange {
  [[nodiscard]] bool is_copied_whole() const { return !may_lose_rows && gained_index.empty(); }

  bool may_lose_rows = false;
  /// The column in which it stores its named pandas RangeIndex, if any. A file that loses rows must store that, and
  /// the table's other files must then do the same.
  std::string gained_index;
};

/// One for each part of a publishable table.
std::vector<PartChange> changes_to_parts(const PlannedTable& table, const FailedRows& set_aside,
                                         const Resources& resources);

}  // namespace sluice

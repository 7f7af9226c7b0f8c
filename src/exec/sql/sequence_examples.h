#pragma once

#include <string>
#include <vector>

#include "exec/sql/queried_table.h"
#include "exec/sql/sequence_sql.h"

namespace sluice {

/// A query of rows that fail a Sequence, each with the row that it is at odds with.
struct RowsWithNeighbours {
  /// The items of the row, those of its neighbour, and last what is null if it has none.
  std::vector<std::string> items;
  /// What follows FROM.
  std::string rest;
};

/// `items` is what to fetch of each row. The unreadable rows come first.
RowsWithNeighbours rows_with_neighbours(const QueriedTable& table, const SequenceSql& sql,
                                        const std::vector<std::string>& items, size_t most);

}  // namespace sluice

// The keys of a Grouping, as columns that a database groups just as the native executor does the keys.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "exec/sql/queried_table.h"
#include "measure/grouping.h"

namespace sluice {

struct GroupColumn {
  /// Which of Grouping::keys it is of. A key may have two columns, and then each row has a value in at most one.
  size_t part = 0;
  Type type;
  /// In the measure's own table, and in the other one if there is one.
  std::string ours;
  std::string theirs;
};

/// `other` is null unless the grouping has another table. Throws Untranslatable.
std::vector<GroupColumn> group_columns(const Grouping& grouping, const Relation& own, const Relation* other);

/// A group's key, from the values of its columns as QueriedTable::for_transfer has them sent.
std::vector<Cell> group_key(const Grouping& grouping, const std::vector<GroupColumn>& columns,
                            const QueriedTable& table, std::span<const Value> sent);

}  // namespace sluice

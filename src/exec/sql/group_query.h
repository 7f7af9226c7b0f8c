// One query that answers, for each group, all that has been asked about the groups of one table or two.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "exec/sql/queried_table.h"

namespace sluice {

/// What for_each_group() calls the group's column at this position.
std::string group_name(size_t column);

/// Visits each group that any of `queries` has rows in, with the values of `items`, which are written over
/// group_name(). The queries' answers are that group's during the call. They must have the same number of
/// SharedQuery::group_columns(), and `table` must be of their database.
void for_each_group(const QueriedTable& table, std::span<SharedQuery* const> queries, std::vector<std::string> items,
                    const std::function<void(std::span<const Value>)>& visit);

}  // namespace sluice

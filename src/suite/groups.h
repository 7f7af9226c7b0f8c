// What `group_by` and `groups_from` make of a rule's claim.
#pragma once

#include <optional>
#include <string>

#include "suite/rules/rule.h"

namespace sluice {

struct ColumnOfTable {
  std::string table;
  std::string column;
};

/// Reads `countries.code`. A table whose own name has a dot stands in double quotes.
std::optional<ColumnOfTable> column_of_table_in(const std::string& text);

/// Leaves it with one measure, which has a Grouping, if the arguments ask for groups and the rule has not made its own.
/// Throws Error.
void add_groups(const Arguments& arguments, Claim& claim);

}  // namespace sluice

// Finds a table's grain, and its links to other tables.
#pragma once

#include <string>
#include <vector>

#include "init/profile.h"

namespace sluice {

struct Keys {
  struct Link {
    std::string field;
    std::string table;
    std::string to;
    /// The variable that names that table's batches, or empty.
    std::string variable;
  };

  /// Empty if nothing looks like one.
  std::vector<std::string> grain;
  /// The copies of it that the data already has.
  uint64_t repeats = 0;
  /// Other keys that hold in this data.
  std::vector<std::vector<std::string>> others;
  std::vector<Link> links;
};

/// For each table.
std::vector<Keys> find_keys(std::vector<TableProfile>& tables, const Resources& resources);

/// Whether its name says that it identifies something.
bool is_identifier(const ColumnProfile& column);
/// Whether its name says that it is an amount, which cannot be negative.
bool is_amount(const ColumnProfile& column);

}  // namespace sluice

// A JSON file's columns are the keys that its rows have, so it can lose a column with some of its rows.
#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "table/row_set.h"
#include "table/source.h"

namespace sluice {

struct LostKeys {
  std::set<std::string> fields;
  /// Whether any row stays. It is known only if some field is lost.
  bool keeps_rows = false;
};

/// Those of `fields`, all of which the file has, that no row has but those that are `gone`. `part` is the file's number
/// in the table, and `table` is for Progress.
LostKeys keys_lost(Source& source, size_t part, const std::set<std::string>& fields, const RowSet& gone,
                   const std::string& table, const Resources& resources);

}  // namespace sluice

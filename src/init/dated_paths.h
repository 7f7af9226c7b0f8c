// Finds the batches of a table in the dates that its folders or files are named by.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "init/profile.h"

namespace sluice {

/// The table's files must be all that one pattern finds, each with a date at the same place. Nothing otherwise, or if
/// the dates are masked, if the user named just one of them, or if some batch could not be read alone.
std::optional<DatedPaths> find_dated_paths(const TableProfile& table);

/// A table that took its name from the first of several files, as `orders_2026-11-01`, is better called `orders`.
std::string name_without_date(const TableSpec& table);

}  // namespace sluice

// A check can make one table's masked values readable in another. What it pairs with a masked field is then masked too,
// whether or not that check runs.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "context/variables.h"
#include "yaml/node.h"

namespace sluice {

struct LoadedSuite;

using MasksByTable = std::map<std::string, std::vector<std::string>>;

/// Each table's `masked`, and what it takes from other tables. `root` is a suite's top level, and the only table of one
/// that has no `tables` is under an empty name. It needs no other variables than those of `masked`, and throws Error
/// for a mistake in that key.
MasksByTable masks_by_table(const Node& root, const Variables& given);

/// The same for each table that a run has loaded, with `of_run` masked in all. It reads the `masked` of another table
/// only if that bears on one of them.
MasksByTable masks_of_loaded_tables(const LoadedSuite& loaded, const std::vector<std::string>& of_run, const Node& root,
                                    const Variables& given);

}  // namespace sluice

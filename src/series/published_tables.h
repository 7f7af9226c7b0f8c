// A table that a scan only looks in is read as it was published, so that what refers to it has no orphans there.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "series/batched_table.h"

namespace sluice {

/// Makes each of those tables that the suite only looks in be read from its `publish` path, if anything is there.
void look_in_published(LoadedSuite& loaded, const std::set<std::string>& tables, const ParsedSuite& suite,
                       const Variables& variables);

/// The same for each table with `batch` and `publish`: for its batch of that name, or if it is one of `split_tables`,
/// for all of its batches. Throws Error if nothing is published there.
void look_in_published_batches(LoadedSuite& loaded, const std::string& batch,
                               const std::vector<const BatchedTable*>& split_tables, const ParsedSuite& suite,
                               const Variables& variables);

}  // namespace sluice

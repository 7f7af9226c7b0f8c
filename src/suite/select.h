// Options::select: which of a suite's tables a run checks.
#pragma once

#include <string>
#include <vector>

#include "context/variables.h"
#include "suite/table_entries.h"

namespace sluice {

/// Leaves selected only the tables that any of the selectors matches, or all if there are none, less those that one
/// with `not:` matches. Throws Error for a selector that matches no selected table, or if none is left.
void narrow_selection(TableEntries& entries, const std::vector<std::string>& selectors, const Variables& variables);

}  // namespace sluice

// Settles what `NA`, `N/A`, `n/a` and `None` mean in a table's columns, since each may be real text.
#pragma once

#include <string>
#include <vector>

#include "init/sample.h"

namespace sluice {

/// Gives `null_values` to each column that holds such a word anywhere and has none yet. The word is missing, unless the
/// sample shows that it is a code.
void declare_null_words(TableProfile& table, const Sample& sample, const Resources& resources);

/// The table's `null_values` for single fields, as lines of a suite.
std::vector<std::string> null_values_lines(const ReadOptions& options);

}  // namespace sluice

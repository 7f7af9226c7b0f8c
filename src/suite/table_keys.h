// Reads where a table is, how it is read and where it goes, from its keys and the run's options.
#pragma once

#include <string>

#include "suite/suite.h"
#include "suite/table_entries.h"

namespace sluice {

/// The table, with no checks yet. A relative path starts from the folder of the file that it is written in, or
/// else from `folder`. Throws Error for a bad key.
TableSpec read_table_keys(const TableEntry& entry, const std::string& folder, const Options& options,
                          const Variables& variables);

}  // namespace sluice

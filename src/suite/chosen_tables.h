#pragma once

#include <string>
#include <vector>

#include "suite/suite.h"
#include "suite/table_entries.h"

namespace sluice {

struct ChosenTables {
  std::vector<TableEntry> enabled;
  /// As LoadedSuite::disabled_tables.
  std::vector<std::string> disabled;
};

/// Those that load_suite() would check, with their keys not yet read. Throws Error as it does.
ChosenTables tables_to_check(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options,
                             const Variables& given);

}  // namespace sluice

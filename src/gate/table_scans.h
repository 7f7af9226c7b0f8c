// A run's tables, in the history's terms.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "gate/explain.h"
#include "history/table_scan.h"

namespace sluice {

/// What the history knows a run's suite by.
struct SuiteIdentity {
  std::string env;
  /// Empty for a suite that has neither a file nor a name.
  std::string key;

  [[nodiscard]] history::LineageKey lineage_of(const PlannedTable& table) const;
  /// For a table that is not known by its columns, as one with batches never is.
  [[nodiscard]] history::LineageKey lineage_of(const TableSpec& table) const;
};

/// False if the table, or one that it looks in, was given other data than its `source`.
bool reads_only_sources(const PlannedSuite& suite, const PlannedTable& table);

/// `tables` are from assemble(), and `masks` from masks_by_table().
std::vector<history::TableScan> table_scans(const SuiteIdentity& identity, const PlannedSuite& suite,
                                            const Verdicts& verdicts, const Findings& found,
                                            std::vector<TableResult> tables,
                                            const std::map<std::string, std::vector<std::string>>& masks);

}  // namespace sluice

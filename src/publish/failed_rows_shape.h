#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "plan/planner.h"
#include "table/failed_rows.h"

namespace sluice {

/// The columns of the `--failed-rows` file: those of every table that has checks, by name, and then Sluice's own.
class FailedRowsShape {
 public:
  /// Where one of a table's columns goes.
  struct Mapping {
    size_t in_table = 0;
    size_t in_file = 0;
  };
  /// Positions in the file.
  struct Added {
    size_t file = 0;
    size_t row = 0;
    size_t failed_checks = 0;
    /// Only if the file is of several tables.
    std::optional<size_t> table;
  };

  FailedRowsShape(const PlannedSuite& suite, const std::vector<FailedRows>& failed, std::optional<size_t> only_table);

  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const std::vector<Mapping>& mappings_of(size_t table) const { return mappings_[table]; }
  [[nodiscard]] const Added& added() const { return added_; }

 private:
  std::vector<Mapping> add_table(const PlannedTable& table);
  /// Tables share a column of the same name. Returns its position.
  size_t add_column(const Column& column);

  std::vector<Column> columns_;
  std::unordered_map<std::string, size_t> by_name_;
  std::vector<std::vector<Mapping>> mappings_;
  Added added_;
};

}  // namespace sluice

#pragma once

#include <string>
#include <vector>

#include "table/row_set.h"

namespace sluice {

/// Some of a table's rows, each with the checks that it fails.
class FailedRows {
 public:
  void add(const std::string& check, const RowSet& failing) {
    by_check_.emplace_back(check, failing);
    rows_.merge(failing);
  }

  [[nodiscard]] bool empty() const { return by_check_.empty(); }
  [[nodiscard]] const RowSet& rows() const { return rows_; }

  /// What `_failed_checks` holds.
  [[nodiscard]] std::string checks_of(RowId row) const {
    std::string names;
    append_checks(row, names);
    return names;
  }
  /// The same, into an empty text that has room already.
  void append_checks(RowId row, std::string& names) const {
    for (const auto& [check, failing] : by_check_) {
      if (by_check_.size() == 1 || failing.contains(row)) names.append(names.empty() ? "" : "; ").append(check);
    }
  }

 private:
  std::vector<std::pair<std::string, RowSet>> by_check_;
  RowSet rows_;
};

}  // namespace sluice

#pragma once

#include <functional>
#include <string>
#include <vector>

#include "table/kept_rows.h"
#include "table/row_set.h"

namespace sluice {

/// Some of a table's rows, each with the checks that it fails.
class FailedRows {
 public:
  /// `failing` must keep all rows, or have none, as when an engine took the measure and the rows stay there.
  void add(const std::string& check, const KeptRows& failing);

  /// Whether no check has been added.
  [[nodiscard]] bool empty() const { return by_check_.empty(); }
  [[nodiscard]] const RowSet& rows() const { return rows_; }

  /// What `_failed_checks` holds for one of rows().
  [[nodiscard]] std::string checks_of(RowId row) const;
  /// The same, into an empty text that has room already.
  void append_checks(RowId row, std::string& names) const;
  /// Gives each of rows() in order with its checks_of(), at less cost than asking for each.
  void each_row(const std::function<void(RowId row, const std::string& checks)>& visit) const;

 private:
  struct OfCheck {
    std::string name;
    RowSet rows;
  };

  std::vector<OfCheck> by_check_;
  RowSet rows_;
};

}  // namespace sluice

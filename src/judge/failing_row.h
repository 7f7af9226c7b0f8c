#pragma once

#include <map>
#include <string>
#include <vector>

#include "expr/row_evaluator.h"
#include "plan/planner.h"

namespace sluice {

/// Why one fetched row fails one check.
class FailingRow {
 public:
  /// Each of these must outlive it.
  FailingRow(const PlannedTable& table, const PlannedCheck& check, const Measure& measure, const Record& record);

  /// The columns at fault.
  [[nodiscard]] std::vector<std::string> highlight();
  /// `qty is not a number`, if the row fails because something could not be read or computed.
  [[nodiscard]] std::string unreadable_cause();
  /// Which reading option would read the row otherwise, if any would.
  [[nodiscard]] std::string reading_note();
  /// The rule's sentence about this value, if it has one.
  [[nodiscard]] std::string remark();
  /// The message of its Record Anomaly, which is a cell if the check has an `anomaly_message_field`.
  [[nodiscard]] std::string message();
  /// The same, but never a cell.
  [[nodiscard]] std::string standard_message();

  /// The row for a report, with nothing highlighted.
  [[nodiscard]] SourceRecord source_record();

 private:
  /// The cell of `anomaly_message_field`. Empty if the standard message stands.
  [[nodiscard]] std::string custom_message();
  /// Whether its value in this row is text that reads as nothing else.
  [[nodiscard]] bool is_only_text(const Expr& expr);
  [[nodiscard]] std::vector<std::string> unreadable_columns();
  /// Whether an ordering failed for its constant, as with `day >= '1/5/2026'`, though the cell could be read.
  [[nodiscard]] bool constant_is_unreadable();
  [[nodiscard]] std::string doubtful_word_note() const;
  [[nodiscard]] bool is_missing(const Record::Field& field) const;

  const PlannedTable& table_;
  const PlannedCheck& check_;
  const Measure& measure_;
  const Record& record_;
  RowEvaluator row_;
  ExprPtr unreadable_;
  /// The check's own Column nodes, which may take a null word for a value.
  std::map<std::string, const Expr*> columns_;
};

}  // namespace sluice

// Which source records a report shows, and how they line up.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "sluice/result.h"

namespace sluice {

struct ShownRow {
  const SourceRecord* record;
  /// A Record Anomaly's own message, if that says more than the check's does.
  std::string message;
};

/// The rows that the anomalies show for one check, each once.
std::vector<ShownRow> rows_shown_for(const TableResult& table, const CheckResult& check);

/// The rows beside a record, and then itself.
std::vector<const SourceRecord*> with_those_beside(const SourceRecord& record);
/// Each row comes after those beside it, which have no message.
std::vector<ShownRow> with_those_beside(const std::vector<ShownRow>& rows);

/// Its role, and its table if that is another. Empty if it has neither.
std::string label_of(const SourceRecord& record);

std::vector<const SourceRecord*> records_of(const std::vector<ShownRow>& rows);

/// Source records side by side. Rows of JSON and of different files may have different columns. The records must
/// outlive it.
class RecordGrid {
 public:
  explicit RecordGrid(const std::vector<const SourceRecord*>& records);

  [[nodiscard]] const std::vector<std::string>& columns() const { return columns_; }

  /// Whether any record has a number.
  [[nodiscard]] bool has_places() const { return numbering_ != Numbering::None; }
  /// `line`, `row`, or nothing.
  [[nodiscard]] std::string place_heading() const;
  [[nodiscard]] bool has_several_files() const { return several_files_; }
  /// Whether any record has a label_of().
  [[nodiscard]] bool has_labels() const { return has_labels_; }
  /// Its line or row, or nothing.
  [[nodiscard]] std::string number_of(const SourceRecord& record) const;
  /// Its number, after its file if they are of several.
  [[nodiscard]] std::string place_of(const SourceRecord& record) const;

  /// Missing if the record lacks the column.
  [[nodiscard]] const Cell& cell_of(const SourceRecord& record, const std::string& column) const;
  [[nodiscard]] bool is_at_fault(const SourceRecord& record, const std::string& column) const;

 private:
  enum class Numbering { None, Lines, Rows };

  struct Lookup {
    explicit Lookup(const SourceRecord& record);
    std::unordered_map<std::string_view, const Cell*> cells;
    /// The columns that are highlighted, or that hold a field which is.
    std::unordered_set<std::string_view> at_fault;
  };

  static Numbering numbering_of(const std::vector<const SourceRecord*>& records);

  std::vector<std::string> columns_;
  Numbering numbering_;
  bool several_files_ = false;
  bool has_labels_ = false;
  std::unordered_map<const SourceRecord*, Lookup> lookups_;
};

}  // namespace sluice

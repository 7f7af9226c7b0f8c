// A row that was readmitted stands in for the row that it corrected, for as long as the source has that.
#pragma once

#include <cstdint>
#include <vector>

#include <map>
#include <string>
#include "formats/split.h"
#include "publish/readmissions.h"
#include "suite/suite.h"

namespace sluice {

/// Makes the table open with the corrections in place, if its quarantine has any.
void apply_corrections(TableSpec& table);

/// A file of a quarantine, or of corrected rows.
struct HeldFile {
  /// `open_request` is for the table's own files, which have these `columns`.
  HeldFile(const FoundFile& found, OpenRequest open_request, const std::vector<Column>& columns);

  [[nodiscard]] std::vector<std::string> added_columns() const { return {added.file, added.row, added.failed_checks}; }

  Table::Part part;
  AddedNames added;
};

/// For each of those, the table's rows that hold the same, in order.
std::vector<std::vector<RowId>> find_equal_rows(const Table& table, const std::vector<OriginalRow>& originals,
                                                const Resources& resources);

/// Notices a readmission that comes after a scan has read the corrections, and that its outputs would undo.
class CorrectionsWatch {
 public:
  /// Before the table is opened.
  void add(const TableSpec& table);
  /// Once the destinations are locked. Throws Error if there has been one.
  void require_no_news() const;

 private:
  /// By the quarantine's path.
  std::map<std::string, size_t> readmissions_;
};

}  // namespace sluice

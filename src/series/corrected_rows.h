// Compares corrected rows with the held rows that they say they are.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "series/held_rows.h"

namespace sluice {

class CorrectedRows {
 public:
  /// `rows` is from QuarantinedRows::find(), for the rows of `fixed`.
  CorrectedRows(const HeldFile& fixed, const QuarantinedRows& held, const std::vector<RowId>& rows,
                const Resources& resources);

  /// Throws Error if one is more like another held row than like its own, as when the table was checked again, with
  /// its rows in other places, after the quarantine was copied.
  void require_to_be_their_own() const;
  /// Throws Error if a malformed record, which is one that `check` held, still stands whole in one field. It would pass
  /// for a row, and would show its masked cells.
  void require_records_to_be_mended(const std::string& check) const;
  /// Such as `amount in 3 rows, zip in 1 row`. Empty if none differs.
  [[nodiscard]] std::string changes() const;

 private:
  struct Cells {
    /// The text of each that has a value, by its column. Those that Sluice adds are left out.
    std::map<std::string, std::string> texts;
    std::string failed_checks;
  };

  static std::vector<Cells> read_cells(const HeldFile& file, uint64_t rows, const Resources& resources);

  std::string name_;
  bool has_one_column_;
  std::vector<Cells> fixed_;
  std::vector<Cells> held_;
  /// For each of `fixed_`, its position in `held_`.
  std::vector<size_t> own_;
};

}  // namespace sluice

#pragma once

#include <array>
#include <map>
#include <vector>

#include "exec/native/job.h"
#include "exec/native/match/cell_comparer.h"
#include "exec/native/match/packed_row.h"
#include "measure/match.h"

namespace sluice {

/// What one thread has found of a Match. It keeps the first rows of each kind, in whatever order they come.
class alignas(64) DifferenceLog {
 public:
  /// The match must outlive it.
  DifferenceLog(const Match& match, const JobSetting& setting);

  void add_unchanged() { ++found_.unchanged; }
  /// Compares the packed cells of two rows that have one key.
  void add_pair(RowId our_row, std::string_view our_cells, RowId their_row, std::string_view their_cells);
  /// A row whose key the other table lacks.
  void add_unpaired(MatchSide side, RowId row);
  void add_unreadable_key(MatchSide side, RowId row);
  void add_repeated_key() { ++found_.repeated_keys; }
  /// One of the rows that have such a key. It is an example only if its own table repeats the key.
  void add_repeated_row(MatchSide side, RowId row, bool repeats_on_its_side);

  /// Adds up what each thread found.
  static void finish(std::vector<DifferenceLog>& logs, Metric& out);

 private:
  [[nodiscard]] bool wants(RowChange change, RowId row) const;
  void keep(RowId row, DifferingRow example);
  void keep_single(RowChange change, MatchSide side, RowId row);

  std::vector<CellComparer> comparers_;
  size_t most_examples_;
  Differences found_;
  RowCollector failed_rows_;
  /// For each RowChange, by the row that they are ordered by.
  std::array<std::map<RowId, DifferingRow>, kRowChanges> examples_;
  /// Those of the last pair.
  std::vector<size_t> changed_columns_;
};

}  // namespace sluice

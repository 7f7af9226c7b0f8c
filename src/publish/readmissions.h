// What has been readmitted from a quarantine, so that running its table again neither loses those rows nor doubles
// them.
//
// The hidden folder `.NAME.sluice.readmitted` beside the quarantine has two files for each readmission, counted from 1.
// `N.rows.ENDINGS` is the file of corrected rows, as it was given. `N.list` is written after it, and has the line
// `1 PUBLISHED HELD`, and then a line of whole numbers for each of those rows, in order:
//
//   PUBLISHED, HELD   the state_of_output() of the two destinations before the readmission
//   FILE ROW          the hash of the held row's `_file`, and its `_row`
//   TWINS             how many published rows were equal to it
//   MALFORMED         its hash if it was a malformed record, which the quarantine does not tell
//   N, and N pairs    for each cell that it had before it was corrected, the hashes of the column's name and of the
//   cell
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "store/file.h"
#include "store/place.h"

namespace sluice {

/// A held row as it was. table/row_hashes.h makes the hashes.
struct OriginalRow {
  uint64_t file = 0;
  uint64_t row = 0;
  uint64_t twins = 0;
  uint64_t as_malformed = 0;
  std::vector<std::pair<uint64_t, uint64_t>> cells;
};

struct Readmission {
  int number = 0;
  std::filesystem::path rows_file;
  std::string published_before;
  std::string held_before;
  /// One for each row of that file.
  std::vector<OriginalRow> originals;
};

/// Oldest first. Throws Error if one is damaged.
std::vector<Readmission> readmissions_from(const Place& quarantine);

/// It reads none of them, and never throws.
size_t count_readmissions(const Place& quarantine);

/// Gives it the next number, and a copy of `rows`, which only those who can read `model` can read.
void store_readmission(const Place& quarantine, Readmission& readmission, const File& rows,
                       const std::filesystem::path& model);
/// It never throws.
void remove_readmission(const Place& quarantine, const Readmission& readmission);

}  // namespace sluice

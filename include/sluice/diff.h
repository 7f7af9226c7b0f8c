// Compares two tables row by row.
//
//   const sluice::Diff found = sluice::diff({.locations = {"old.csv"}}, {.locations = {"new.parquet"}}, {.key =
//   {"id"}}); std::cout << sluice::render(found, sluice::Format::Text); return found.equal ? 0 : 1;
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "sluice/sluice.h"

namespace sluice {

struct DiffTerms {
  /// The columns that tell rows apart.
  std::vector<std::string> key;
  /// Columns to leave out, of either table.
  std::vector<std::string> ignore;
  /// How far apart two numbers may lie, such as `0.01`. Empty for none.
  std::string tolerance;
  /// For a side that is a database: its table, as `schema.name`. The default is Options::table.
  std::string old_table;
  std::string new_table;
};

struct Diff {
  /// Whether no row differs, no key repeats, and both tables have the same columns.
  bool equal = false;
  uint64_t added = 0;
  uint64_t removed = 0;
  uint64_t changed = 0;
  uint64_t unchanged = 0;
  /// The keys that either table has more than once. Their rows are in none of the counts above.
  uint64_t repeated_keys = 0;
  /// Each column that differs in any row, with the number of rows.
  std::vector<std::pair<std::string, uint64_t>> changed_columns;
  /// Those that only the new table has, and those that only the old one has.
  std::vector<std::string> added_columns;
  std::vector<std::string> removed_columns;
  /// The first rows that differ. A changed one has its old self beside it.
  std::vector<SourceRecord> records;
  /// The same as a run: the tables `old` and `new`, of which the second has one `matches_table` check.
  Result result;
};

/// Of `options` it takes `settings`, which apply to both tables, and `table`, `mask`, `max_source_records`, `threads`,
/// `memory_limit`, `on_progress`, `reports` and `failed_rows`. It keeps no history.
///
/// Throws Error if the tables cannot be compared, as when one has a malformed record or both are empty.
Diff diff(Data old_data, Data new_data, const DiffTerms& terms, const Options& options = {});

std::string render(const Diff& found, Format format, const Terminal& terminal = {});

}  // namespace sluice

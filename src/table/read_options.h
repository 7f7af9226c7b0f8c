#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "store/file_format.h"
#include "value/convert.h"

namespace sluice {

/// The keys of a table that say how to read it.
struct ReadOptions {
  std::optional<FileFormat> format;
  std::optional<char> delimiter;
  /// The character that encloses a field, or kNoQuote.
  std::optional<char> quote;
  static constexpr char kNoQuote = '\0';
  std::string encoding;
  size_t skip_rows = 0;
  /// False if the first record is data. The columns are then `column_names`, or else `column1`, `column2`, ...
  bool has_header = true;
  std::vector<std::string> column_names;
  std::string sheet;
  std::optional<bool> quoted_empty_is_missing;
  bool skip_empty_rows = false;
  /// For a database: what to read, and the ADBC driver if the URL's scheme does not say.
  std::string table;
  std::string query;
  std::string driver;
  /// How long to wait for a database, where 0 is for ever.
  std::optional<int64_t> timeout_seconds;

  // Sources leave the rest to the engine, which applies it to every source alike.
  std::optional<std::vector<std::string>> null_values;
  std::map<std::string, std::vector<std::string>> null_values_by_field;
  /// Whether `null_values` is only for the cells of CSV and XLSX, and leaves the text of typed sources alone.
  bool null_values_only_in_csv = false;
  /// Whether a check must spell a column's name as the data does.
  bool exact_names = false;
  bool trim = false;
  std::map<std::string, Kind> types;
  Locale locale;
};

}  // namespace sluice

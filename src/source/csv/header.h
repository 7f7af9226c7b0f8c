// Reads the top of a CSV file: its titles, its header and how it is written.
#pragma once

#include <string>
#include <vector>

#include "source/csv/scanner.h"
#include "source/file.h"
#include "source/source.h"

namespace sluice {

struct CsvLayout {
  CsvDialect dialect;
  std::vector<std::string> names;
  /// A separator ends every line, so a record may have one more field if that is blank.
  bool trailing_separator = false;
  bool quoted_empty_is_missing = false;
  bool skip_empty_rows = false;
};

struct CsvHeader {
  CsvLayout layout;
  /// All that stands before the first record.
  std::string preamble;
  /// The lines above the header, if they were taken for titles.
  uint64_t title_lines = 0;
};

CsvHeader read_csv_header(const File& file, const Opening& opening);

}  // namespace sluice

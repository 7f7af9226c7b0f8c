// Reads the top of a CSV file: its titles, its header and how it is written.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/csv/misreadings.h"
#include "formats/csv/scanner.h"
#include "store/file.h"
#include "table/source.h"

namespace sluice {

/// What `""` is. It never depends on another record, so that taking records out of a file changes none that stay.
enum class QuotedEmpty : uint8_t { kText, kMissing, kMissingIfAllQuoted };

struct CsvLayout {
  CsvDialect dialect;
  std::vector<std::string> names;
  /// A separator ends every line, so a record may have one more field if that is blank.
  bool trailing_separator = false;
  QuotedEmpty quoted_empty = QuotedEmpty::kText;
  bool skip_empty_rows = false;
  /// Files like this one are often written with no quoting, and the suite does not say.
  bool quoting_in_doubt = false;
  HeaderMatcher header;
};

/// Whether a quote in the record joins lines that could be records of their own.
bool has_doubtful_quote(const CsvLayout& layout, std::string_view record);

struct CsvHeader {
  CsvLayout layout;
  /// All that stands before the first record.
  std::string preamble;
  /// The lines above the header, if they were taken for titles.
  uint64_t title_lines = 0;
};

/// `rows_above` are those of a sheet that its text leaves out, so that an error can give the sheet's own numbers.
CsvHeader read_csv_header(const File& file, const OpenRequest& open_request, uint64_t rows_above);

/// Opens the text that a sheet has been rewritten as.
std::unique_ptr<Source> open_sheet_text(const std::shared_ptr<const File>& file, const OpenRequest& open_request,
                                        uint64_t rows_above);

}  // namespace sluice

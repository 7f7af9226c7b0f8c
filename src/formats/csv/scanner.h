// Finds where the fields of CSV text end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/buffer.h"

namespace sluice {

struct CsvDialect {
  char delimiter = ',';
  /// A space follows every delimiter, and is not part of the field.
  bool padded = false;
  char quote = '"';

  /// UTF-8 never has this byte, so the scanners need no case for text with no quoting.
  static constexpr char kNoQuote = '\xFF';
};

struct CsvIndex {
  /// The offset of the delimiter or line end after each field, from ends[1] on; for CRLF, of the LF. ends[0] is -1,
  /// so that every field starts one past the entry before its own.
  Buffer<uint32_t> ends;
  size_t fields = 0;
  size_t records = 0;
  /// Line ends, in quotes too.
  size_t lines = 0;
  size_t bytes = 0;
  bool known_ascii = false;
  /// False if no quoted field has a quote inside.
  bool inner_quotes = false;
  /// After kUnclosedQuote: where the quote opens.
  size_t quote_at = 0;

  /// Offsets into the text, by a field's position in the index.
  [[nodiscard]] uint32_t start_of(size_t field) const { return ends[field] + 1; }
  [[nodiscard]] uint32_t end_of(size_t field) const { return ends[field + 1]; }
};

enum class CsvScan : uint8_t { kDone, kNeedsMore, kUnclosedQuote, kIrregular };

/// Indexes the records of `text` that start before `stop`, which is at least 1. `text` starts at a record, may be read
/// 65 bytes past its end, and if `at_end` ends with a line end. Never returns kIrregular.
CsvScan index_csv(std::string_view text, size_t stop, bool at_end, const CsvDialect& dialect, CsvIndex& index);

/// The same, a byte at a time. This is the definition, which the SIMD scanner follows or declines.
CsvScan index_csv_exactly(std::string_view text, size_t stop, bool at_end, const CsvDialect& dialect, CsvIndex& index);

/// The text of a field that starts with a quote. One whose quotes do not pair up is taken as written.
std::string_view unquote(std::string_view field, char quote, Arena& arena);

}  // namespace sluice

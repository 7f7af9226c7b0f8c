#include "base/text.h"
#include "formats/csv/scanner.h"
#include "formats/text/lines.h"

namespace sluice {
namespace {

/// The offset of the quote that closes the one at `open`.
size_t closing_quote(std::string_view text, size_t open, char quote) {
  size_t at = text.find(quote, open + 1);
  while (at != std::string_view::npos && text.substr(at + 1).starts_with(quote)) at = text.find(quote, at + 2);
  return at;
}

/// The offset of the delimiter or line end at or after `at`; for CRLF, of the LF. Or the size of the text.
size_t unquoted_end(std::string_view text, size_t at, char delimiter) {
  while (at < text.size() && text[at] != delimiter && !is_line_end(text[at])) ++at;
  return text.substr(at, 2) == "\r\n" ? at + 1 : at;
}

/// Adds the field that starts at `at` to the index, unless it returns something other than kDone.
inline CsvScan index_field(std::string_view text, size_t at, bool at_end, const CsvDialect& dialect, CsvIndex& index) {
  if (dialect.padded && text.substr(at).starts_with(' ')) ++at;
  size_t inner_lines = 0;
  if (text.substr(at).starts_with(dialect.quote)) {
    index.quote_at = at;
    const size_t close = closing_quote(text, at, dialect.quote);
    if (close == std::string_view::npos) return at_end ? CsvScan::kUnclosedQuote : CsvScan::kNeedsMore;
    inner_lines = count_line_ends(text.substr(at, close - at));
    at = close + 1;
  }
  const size_t end = unquoted_end(text, at, dialect.delimiter);
  // A CR in the last byte may be half of a CRLF.
  const size_t unsure_bytes = at_end ? 0 : 1;
  if (end + unsure_bytes >= text.size()) return CsvScan::kNeedsMore;
  // Text right after a quote that was opened lines ago: that quote opens another field, and rows were swallowed.
  if (inner_lines > 0 && text.find_first_not_of(" \r", at) < end) return CsvScan::kUnclosedQuote;
  ++index.fields;
  index.ends[index.fields] = static_cast<uint32_t>(end);
  index.lines += inner_lines;
  return CsvScan::kDone;
}

}  // namespace

CsvScan index_csv_exactly(std::string_view text, size_t stop, bool at_end, const CsvDialect& dialect, CsvIndex& index) {
  uint32_t* ends = index.ends.room(text.size() + 1);
  ends[0] = UINT32_MAX;
  index.fields = 0;
  index.records = 0;
  index.lines = 0;
  index.bytes = 0;
  index.known_ascii = false;
  index.inner_quotes = true;
  size_t at = 0;
  while (index.bytes < stop) {
    if (at_end && at == text.size()) break;
    const CsvScan result = index_field(text, at, at_end, dialect, index);
    if (result != CsvScan::kDone) return result;
    const size_t end = ends[index.fields];
    at = end + 1;
    if (text[end] == dialect.delimiter) continue;
    ++index.records;
    ++index.lines;
    index.bytes = at;
  }
  return CsvScan::kDone;
}

std::string_view unquote(std::string_view field, char quote, Arena& arena) {
  const size_t close = closing_quote(field, 0, quote);
  if (close == std::string_view::npos || !trim(field.substr(close + 1)).empty()) return field;
  const std::string_view inner = field.substr(1, close - 1);
  if (inner.find(quote) == std::string_view::npos) return inner;
  char* const start = arena.allocate(inner.size());
  char* out = start;
  for (size_t at = 0; at < inner.size(); ++out) {
    *out = inner[at];
    // A quote inside is written twice.
    at += inner[at] == quote ? 2 : 1;
  }
  return {start, out};
}

}  // namespace sluice

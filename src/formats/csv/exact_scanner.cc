#include "base/text.h"
#include "formats/csv/scanner.h"
#include "formats/text/text_source.h"

namespace sluice {
namespace {

constexpr size_t kNone = std::string_view::npos;

/// The offset of the quote that closes the one at `open`.
size_t closing_quote(std::string_view text, size_t open, char quote) {
  size_t at = text.find(quote, open + 1);
  while (at != kNone && text.substr(at + 1).starts_with(quote)) at = text.find(quote, at + 2);
  return at;
}

}  // namespace

CsvScan index_csv_exactly(std::string_view text, size_t stop, bool at_end, const CsvDialect& dialect, CsvIndex& index) {
  uint32_t* ends = index.ends.room(text.size() + 1);
  ends[0] = UINT32_MAX;
  index.fields = index.records = index.lines = index.bytes = 0;
  index.known_ascii = false;
  index.inner_quotes = true;
  for (size_t at = 0; index.bytes < stop && !(at_end && at == text.size()); ++at) {
    if (dialect.padded && text.substr(at, 1) == " ") ++at;
    size_t inner_lines = 0;
    if (text.substr(at).starts_with(dialect.quote)) {
      index.quote_at = at;
      const size_t close = closing_quote(text, at, dialect.quote);
      if (close == kNone) return at_end ? CsvScan::kUnclosedQuote : CsvScan::kNeedsMore;
      inner_lines = count_line_ends(text.substr(at, close - at));
      at = close + 1;
    }
    const size_t rest = at;
    while (at < text.size() && text[at] != dialect.delimiter && text[at] != '\n' && text[at] != '\r') ++at;
    if (text.substr(at, 2) == "\r\n") ++at;
    if (at + (at_end ? 0 : 1) >= text.size()) return CsvScan::kNeedsMore;
    // Text right after a quote that was opened lines ago: that quote opens another field, and rows were swallowed.
    if (inner_lines > 0 && text.find_first_not_of(" \r", rest) < at) return CsvScan::kUnclosedQuote;
    ends[++index.fields] = static_cast<uint32_t>(at);
    index.lines += inner_lines;
    if (text[at] == dialect.delimiter) continue;
    ++index.records;
    ++index.lines;
    index.bytes = at + 1;
  }
  return CsvScan::kDone;
}

std::string_view unquote(std::string_view field, char quote, Arena& arena) {
  const size_t close = closing_quote(field, 0, quote);
  if (close == kNone || !trim(field.substr(close + 1)).empty()) return field;
  const std::string_view inner = field.substr(1, close - 1);
  if (inner.find(quote) == kNone) return inner;
  char* const start = arena.allocate(inner.size());
  char* out = start;
  for (size_t at = 0; at < inner.size(); at += inner[at] == quote ? 2 : 1) *out++ = inner[at];
  return {start, out};
}

}  // namespace sluice

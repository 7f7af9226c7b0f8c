#include "formats/csv/head_reader.h"

#include <algorithm>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/text/lines.h"

namespace sluice {
namespace {

constexpr std::string_view kSeparators = ",;\t|";

char quote_of(const ReadOptions& options) {
  return options.quote == ReadOptions::kNoQuote ? CsvDialect::kNoQuote : options.quote.value_or('"');
}

/// The separators that have this count.
std::string separators_counted(const std::vector<size_t>& counts, size_t count) {
  std::string separators;
  for (size_t i = 0; i < kSeparators.size(); ++i) {
    if (counts[i] == count) separators += kSeparators[i];
  }
  return separators;
}

}  // namespace

HeadReader::HeadReader(const File& file, const ReadOptions& options)
    : file_(file),
      quote_(quote_of(options)),
      stated_columns_(options.column_names.size()),
      bytes_(open_text(file, options.encoding)),
      window_(*bytes_) {
  window_.load(0, 4096);
  if (text().starts_with(kUtf8ByteOrderMark)) at_ = kUtf8ByteOrderMark.size();
}

uint64_t HeadReader::line_number(size_t offset) const { return 1 + count_line_ends(text().substr(0, offset)); }

std::string HeadReader::before(size_t offset) const {
  return std::string(text().substr(0, std::min<size_t>(offset, window_.end().value_or(offset))));
}

std::string_view HeadReader::peek_line() {
  while (!window_.end() && after_line_end(text(), at_) >= text().size()) grow();
  return text().substr(at_, after_line_end(text(), at_) - at_);
}

std::optional<HeadRecord> HeadReader::next(std::optional<char> delimiter, std::optional<bool> padded) {
  const std::string_view blanks = delimiter == '\t' ? " \r\n" : " \t\r\n";
  while (!peek_line().empty() && peek_line().find_first_not_of(blanks) == std::string_view::npos) skip_line();
  if (peek_line().empty()) return std::nullopt;
  HeadRecord record{.start = at_, .dialect = {.quote = quote_}};
  if (delimiter) {
    record.dialect.delimiter = *delimiter;
  } else {
    guess_separator(record);
  }
  // Padding is tried first, since it lets a quote after the space open a field.
  record.dialect.padded = padded.value_or(record.dialect.delimiter != ' ');
  split(record);
  const bool padding_was_guessed = !padded.has_value() && record.dialect.padded;
  if (padding_was_guessed && !every_separator_is_padded(record)) {
    record.dialect.padded = false;
    split(record);
  }
  at_ = record.end;
  return record;
}

void HeadReader::grow() {
  if (text().size() - at_ > kMaxRecordBytes || text().size() > 2 * kMaxRecordBytes)
    fail_record_too_long(file_, line_number(at_));
  window_.grow();
}

std::vector<size_t> HeadReader::count_separators() {
  std::vector<size_t> counts(kSeparators.size());
  bool quoted = false;
  bool quote_may_open = true;
  for (size_t i = at_;; ++i) {
    if (i == text().size() && !window_.end()) grow();
    if (i >= text().size()) return counts;
    const char c = text()[i];
    const size_t separator = kSeparators.find(c);
    if (c == quote_ && (quoted || quote_may_open)) quoted = !quoted;
    quote_may_open = c == ' ' || c == quote_ || separator != std::string_view::npos;
    if (quoted) continue;
    if (is_line_end(c)) return counts;
    if (separator != std::string_view::npos) ++counts[separator];
  }
}

void HeadReader::guess_separator(HeadRecord& record) {
  const std::vector<size_t> counts = count_separators();
  if (stated_columns_ > 1) {
    // With no header this is just a record, whose cells may hold any of the others.
    const std::string fitting = separators_counted(counts, stated_columns_ - 1);
    if (fitting.size() == 1) {
      record.dialect.delimiter = fitting[0];
      return;
    }
  }
  const size_t most = std::ranges::max(counts);
  const std::string commonest = separators_counted(counts, most);
  record.dialect.delimiter = commonest[0];
  if (most > 0 && commonest.size() > 1) {
    record.problem = format("the header has as many {} as {}; set `delimiter` to the one that separates the columns",
                            quote(commonest.substr(0, 1)), quote(commonest.substr(1, 1)));
  }
}

void HeadReader::split(HeadRecord& record) {
  const auto scan = [&] {
    return index_csv_exactly(text().substr(at_), 1, window_.end().has_value(), record.dialect, index_);
  };
  CsvScan result = scan();
  while (result == CsvScan::kNeedsMore) {
    grow();
    result = scan();
  }
  record.cells.clear();
  // One more field may be the blank after a separator that ends the line.
  if (result == CsvScan::kDone && index_.fields <= kMaxColumns + 1) {
    record.end = at_ + index_.bytes;
    take_cells(record);
    return;
  }
  record.problem = result == CsvScan::kDone ? format("there are more columns than the limit of {}", kMaxColumns)
                                            : "a quote is never closed";
  record.end = at_ + peek_line().size();
}

void HeadReader::take_cells(HeadRecord& record) const {
  record.all_quoted = true;
  Arena arena;
  for (size_t i = 0; i < index_.fields; ++i) {
    std::string_view cell = text().substr(at_ + index_.start_of(i), index_.end_of(i) - index_.start_of(i));
    if (cell.ends_with('\r')) cell.remove_suffix(1);
    if (record.dialect.padded && cell.starts_with(' ')) cell.remove_prefix(1);
    const bool is_quoted = cell.starts_with(quote_);
    record.ends_with_separator = i > 0 && i + 1 == index_.fields && trim(cell).empty();
    if (!is_quoted && !record.ends_with_separator) record.all_quoted = false;
    record.cells.emplace_back(is_quoted ? unquote(cell, quote_, arena) : cell);
  }
}

/// A separator that ends the line does not count.
bool HeadReader::every_separator_is_padded(const HeadRecord& record) const {
  const size_t unpadded_ends = record.ends_with_separator ? 2 : 1;
  if (record.cells.size() <= unpadded_ends) return false;
  for (size_t field = 0; field < record.cells.size() - unpadded_ends; ++field) {
    if (text()[at_ + index_.end_of(field) + 1] != ' ') return false;
  }
  return true;
}

}  // namespace sluice

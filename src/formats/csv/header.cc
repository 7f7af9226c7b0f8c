#include "formats/csv/header.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/csv/head_reader.h"
#include "formats/text/header_line.h"

namespace sluice {
namespace {

/// Excel's `sep=;` line, if that is what comes next.
std::optional<char> take_separator_line(HeadReader& head) {
  std::string line(head.peek_line().substr(0, 16));
  std::erase_if(line, [](char c) { return c == '"' || is_line_end(c); });
  if (line.size() != 5 || lower(line.substr(0, 4)) != "sep=") return std::nullopt;
  head.skip_line();
  return line[4];
}

std::optional<char> stated_delimiter(const ReadOptions& options, std::optional<char> by_separator_line) {
  if (options.delimiter) return options.delimiter;
  if (options.format == FileFormat::Tsv) return '\t';
  return by_separator_line;
}

bool is_named_tsv(const File& file) {
  const std::string name = lower(file.path.substr(file.path.rfind('/') + 1));
  return name.ends_with(".tsv") || name.find(".tsv.") != std::string::npos;
}

/// The top of a file. With `header: false`, the top record is the first row.
struct Top {
  std::vector<HeadRecord> titles;
  HeadRecord record;
};

Top find_top(HeadReader& head, const File& file, const OpenRequest& open_request, std::optional<char> delimiter) {
  const ReadOptions& options = open_request.options;
  for (size_t i = 0; i < options.skip_rows && !head.peek_line().empty(); ++i) head.skip_line();
  std::vector<HeadRecord> records;
  const auto read_record = [&]() -> std::optional<HeaderCandidate> {
    auto record = head.next(delimiter, std::nullopt);
    if (!record) return std::nullopt;
    records.push_back(std::move(*record));
    return records.back().cells;
  };
  const size_t chosen = options.has_header ? choose_header(open_request.fields, read_record) : 0;
  if (records.empty()) read_record();
  if (records.empty()) fail("{} is empty{}", file.name, options.skip_rows > 0 ? " after `skip_rows`" : "");
  HeadRecord top = std::move(records[chosen]);
  records.resize(chosen);
  return {std::move(records), std::move(top)};
}

void require_readable(const HeadReader& head, const File& file, const HeadRecord& top) {
  // UTF-16 with no byte order mark is valid UTF-8, but for its zeros.
  const std::string text = head.before(top.end);
  const size_t good = std::min(utf8_prefix(text), text.find('\0'));
  if (good < text.size()) fail_not_utf8(file, head.line_number(good));
  if (!top.problem.empty()) fail("{}, line {}: {}", file.name, head.line_number(top.start), top.problem);
  if (top.dialect.delimiter == top.dialect.quote) fail("{}: `quote` cannot be the separator too", file.name);
}

/// They are judged as the header's separator splits them, and as their own does, if the first two agree on one.
bool titles_look_like_records(HeadReader& head, const Top& top) {
  if (top.titles.empty()) return false;
  std::vector<HeaderCandidate> alone;
  std::vector<HeaderCandidate> like_header;
  for (const HeadRecord& title : top.titles) {
    alone.push_back(title.cells);
    head.move_to(title.start);
    if (const auto again = head.next(top.record.dialect)) like_header.push_back(again->cells);
  }
  const bool first_two_agree = alone.size() > 1 && alone[0].size() == alone[1].size() &&
                               top.titles[0].dialect.delimiter == top.titles[1].dialect.delimiter;
  return (first_two_agree && shaped_like_records(alone, top.record.cells)) ||
         shaped_like_records(like_header, top.record.cells);
}

/// Sets what a header says, with the help of the first record after it.
void take_names(HeadReader& head, const HeadRecord& header, CsvLayout& layout) {
  head.move_to(header.end);
  const std::optional<HeadRecord> first = head.next(header.dialect);
  const bool first_fills_last_field =
      first && !first->ends_with_separator && first->cells.size() >= header.cells.size();
  layout.names = header.cells;
  layout.trailing_separator = header.ends_with_separator && !first_fills_last_field;
  if (layout.trailing_separator) layout.names.pop_back();
  layout.header = HeaderMatcher(layout.names, first.value_or(HeadRecord{}).cells, layout.dialect);
}

QuotedEmpty quoted_empty_of(const ReadOptions& options, const HeadRecord& top, size_t columns) {
  if (options.quoted_empty_is_missing.has_value())
    return *options.quoted_empty_is_missing ? QuotedEmpty::kMissing : QuotedEmpty::kText;
  const bool writer_had_no_choice = columns == 1 || (options.has_header && top.all_quoted);
  return writer_had_no_choice ? QuotedEmpty::kMissing : QuotedEmpty::kMissingIfAllQuoted;
}

CsvLayout layout_of(HeadReader& head, const File& file, const ReadOptions& options, const HeadRecord& top,
                    bool delimiter_is_stated) {
  CsvLayout layout{top.dialect};
  if (!delimiter_is_stated && top.cells.size() == 1 && is_named_tsv(file)) layout.dialect.delimiter = '\t';
  if (options.has_header) {
    take_names(head, top, layout);
  } else {
    layout.names.resize(top.cells.size());
  }
  if (!options.column_names.empty()) layout.names = options.column_names;
  if (layout.names.size() > kMaxColumns)
    fail("{}: there are more columns than the limit of {}", file.name, kMaxColumns);
  name_unnamed_columns(layout.names);
  layout.quoted_empty = quoted_empty_of(options, top, layout.names.size());
  layout.skip_empty_rows = options.skip_empty_rows;
  layout.quoting_in_doubt = !options.quote && layout.dialect.delimiter != ',' && layout.dialect.delimiter != ';';
  return layout;
}

}  // namespace

bool has_doubtful_quote(const CsvLayout& layout, std::string_view record) {
  return layout.quoting_in_doubt &&
         hides_records(record, layout.dialect.delimiter, layout.names.size(), layout.trailing_separator);
}

CsvHeader read_csv_header(const File& file, const OpenRequest& open_request, uint64_t rows_above) {
  const ReadOptions& options = open_request.options;
  HeadReader head(file, options);
  const std::optional<char> by_separator_line = take_separator_line(head);
  const std::optional<char> delimiter = stated_delimiter(options, by_separator_line);
  const Top top = find_top(head, file, open_request, delimiter);
  require_readable(head, file, top.record);
  const uint64_t top_line = head.line_number(top.record.start);
  const uint64_t shown_line = rows_above + top_line;
  if (titles_look_like_records(head, top)) {
    const uint64_t separator_lines = by_separator_line ? 1 : 0;
    fail(
        "{}, line {}: this names the fields, but the lines above it are shaped like records, as if two exports were "
        "joined; if they are titles, set `skip_rows: {}`",
        file.name, shown_line, shown_line - 1 - separator_lines);
  }

  CsvHeader header{layout_of(head, file, options, top.record, delimiter.has_value())};
  header.preamble = head.before(options.has_header ? top.record.end : top.record.start);
  if (!top.titles.empty()) header.title_lines = top_line - head.line_number(top.titles[0].start);
  if (options.has_header && has_doubtful_quote(header.layout, header.preamble.substr(top.record.start))) {
    fail(
        "{}, line {}: a quote in the header takes in lines that would be whole records; `quote: none` reads them "
        "apart, and `quote: '\"'` as one",
        file.name, shown_line);
  }
  return header;
}

}  // namespace sluice

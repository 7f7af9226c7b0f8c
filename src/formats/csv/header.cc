#include "formats/csv/header.h"

#include <algorithm>
#include <array>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/text/header_line.h"
#include "formats/text/text_source.h"

namespace sluice {
namespace {

constexpr std::string_view kSeparators = ",;\t|";
constexpr size_t kNone = std::string_view::npos;

/// A record near the top, split by the separator that suits it best.
struct Line {
  size_t start = 0;
  size_t end = 0;
  CsvDialect dialect;
  std::vector<std::string> cells;
  /// Whether every field is quoted, apart from an empty one after a separator that ends the line.
  bool all_quoted = false;
  bool ends_with_separator = false;
  /// Why it cannot be the header, if so.
  std::string problem;
};

char quote_of(const ReadOptions& options) {
  return options.quote == ReadOptions::kNoQuote ? CsvDialect::kNoQuote : options.quote.value_or('"');
}

class HeadReader {
 public:
  HeadReader(const File& file, const ReadOptions& options)
      : file_(file),
        quote_(quote_of(options)),
        stated_columns_(options.column_names.size()),
        bytes_(open_text(file, options.encoding)),
        window_(*bytes_) {
    window_.load(0, 4096);
    if (text().starts_with("\xEF\xBB\xBF")) at = 3;
  }

  [[nodiscard]] std::string_view text() const { return window_.from(0); }
  [[nodiscard]] uint64_t line_number(size_t offset) const { return 1 + count_line_ends(text().substr(0, offset)); }
  [[nodiscard]] std::string before(size_t offset) const {
    return std::string(text().substr(0, std::min<size_t>(offset, window_.end().value_or(offset))));
  }

  /// The physical line at `at`, with its line end. Empty at the end of the file.
  std::string_view peek() {
    while (!window_.end() && after_line_end(text(), at) >= text().size()) grow();
    return text().substr(at, after_line_end(text(), at) - at);
  }

  /// The next record that is not blank.
  std::optional<Line> next(std::optional<char> delimiter, std::optional<bool> padded) {
    const std::string_view blanks = delimiter == '\t' ? " \r\n" : " \t\r\n";
    while (!peek().empty() && peek().find_first_not_of(blanks) == kNone) at += peek().size();
    if (peek().empty()) return std::nullopt;
    Line line{at};
    line.dialect.quote = quote_;
    line.dialect.delimiter = delimiter ? *delimiter : likeliest_separator(line.problem);
    line.dialect.padded = padded.value_or(line.dialect.delimiter != ' ');
    split(line);
    if (!padded && line.dialect.padded && !every_separator_is_padded(line)) {
      line.dialect.padded = false;
      split(line);
    }
    at = line.end;
    return line;
  }

  size_t at = 0;

 private:
  void grow() {
    if (text().size() - at > kMaxRecordBytes || text().size() > 2 * kMaxRecordBytes)
      fail_record_too_long(file_, line_number(at));
    window_.grow();
  }

  char likeliest_separator(std::string& problem) {
    std::array<size_t, kSeparators.size()> counts{};
    bool quoted = false;
    char previous = ' ';
    for (size_t i = at;; previous = text()[i++]) {
      if (i == text().size() && !window_.end()) grow();
      if (i >= text().size()) break;
      const char c = text()[i];
      if (c == quote_ && (quoted || previous == ' ' || previous == quote_ || kSeparators.find(previous) != kNone))
        quoted = !quoted;
      if (quoted) continue;
      if (c == '\n' || c == '\r') break;
      if (kSeparators.find(c) != kNone) ++counts[kSeparators.find(c)];
    }
    // With no header this is just a record, whose cells may hold any of the others.
    if (stated_columns_ > 1 && std::ranges::count(counts, stated_columns_ - 1) == 1)
      return kSeparators[std::ranges::find(counts, stated_columns_ - 1) - counts.begin()];
    const auto* most = std::ranges::max_element(counts);
    if (*most > 0 && std::ranges::count(counts, *most) > 1) {
      problem = format("the header has as many {} as {}; set `delimiter` to the one that separates the columns",
                       quote(kSeparators.substr(most - counts.begin(), 1)),
                       quote(kSeparators.substr(std::find(most + 1, counts.cend(), *most) - counts.begin(), 1)));
    }
    return kSeparators[most - counts.begin()];
  }

  [[nodiscard]] bool every_separator_is_padded(const Line& line) const {
    const size_t separators = line.cells.size() - std::min<size_t>(line.cells.size(), line.ends_with_separator ? 2 : 1);
    return separators > 0 && std::all_of(&index_.ends[1], &index_.ends[1 + separators],
                                         [&](uint32_t end) { return text()[at + end + 1] == ' '; });
  }

  void split(Line& line) {
    CsvScan result = CsvScan::kNeedsMore;
    while ((result = index_csv_exactly(text().substr(at), 1, window_.end().has_value(), line.dialect, index_)) ==
           CsvScan::kNeedsMore)
      grow();
    line.cells.clear();
    if (result != CsvScan::kDone || index_.fields > kMaxColumns + 1) {
      line.problem = result != CsvScan::kDone ? "a quote is never closed"
                                              : format("there are more columns than the limit of {}", kMaxColumns);
      line.end = at + peek().size();
      return;
    }
    line.end = at + index_.bytes;
    line.all_quoted = true;
    Arena arena;
    for (size_t i = 0; i < index_.fields; ++i) {
      const uint32_t start = index_.ends[i] + 1;
      std::string_view cell = text().substr(at + start, index_.ends[i + 1] - start);
      if (cell.ends_with('\r')) cell.remove_suffix(1);
      if (line.dialect.padded && cell.starts_with(' ')) cell.remove_prefix(1);
      line.ends_with_separator = i > 0 && i + 1 == index_.fields && trim(cell).empty();
      line.all_quoted &= cell.starts_with(quote_) || line.ends_with_separator;
      line.cells.emplace_back(cell.starts_with(quote_) ? unquote(cell, quote_, arena) : cell);
    }
  }

  const File& file_;
  char quote_;
  size_t stated_columns_;
  std::unique_ptr<Bytes> bytes_;
  Window window_;
  CsvIndex index_;
};

/// Excel's `sep=;` line, if that is what comes next.
std::optional<char> take_separator_line(HeadReader& head) {
  std::string line(head.peek().substr(0, 16));
  std::erase_if(line, [](char c) { return c == '"' || c == '\r' || c == '\n'; });
  if (line.size() != 5 || lower(line.substr(0, 4)) != "sep=") return std::nullopt;
  head.at += head.peek().size();
  return line[4];
}

bool is_named_tsv(const File& file) {
  const std::string name = lower(file.path.substr(file.path.rfind('/') + 1));
  return name.ends_with(".tsv") || name.find(".tsv.") != kNone;
}

QuotedEmpty quoted_empty_of(const ReadOptions& options, const Line& top, size_t columns) {
  if (options.quoted_empty_is_missing)
    return *options.quoted_empty_is_missing ? QuotedEmpty::kMissing : QuotedEmpty::kText;
  const bool writer_had_no_choice = columns == 1 || (options.has_header && top.all_quoted);
  return writer_had_no_choice ? QuotedEmpty::kMissing : QuotedEmpty::kMissingIfAllQuoted;
}

/// The lines are judged as the header's separator splits them, and as their own does, if the first two agree on one.
bool has_records_above(HeadReader& head, std::span<const Line> lines, size_t chosen) {
  const Line& top = lines[chosen];
  std::vector<HeaderCandidate> alone;
  for (const Line& line : lines.first(chosen)) alone.push_back(line.cells);
  std::vector<HeaderCandidate> like_header;
  for (const Line& line : lines.first(chosen)) {
    head.at = line.start;
    if (const auto again = head.next(top.dialect.delimiter, top.dialect.padded)) like_header.push_back(again->cells);
  }
  const bool another_table = alone.size() > 1 && lines[0].dialect.delimiter == lines[1].dialect.delimiter &&
                             alone[0].size() == alone[1].size() && shaped_like_records(alone, top.cells);
  return another_table || shaped_like_records(like_header, top.cells);
}

}  // namespace

CsvHeader read_csv_header(const File& file, const OpenRequest& open_request, uint64_t rows_above) {
  const ReadOptions& options = open_request.options;
  HeadReader head(file, options);
  std::optional<char> delimiter = take_separator_line(head);
  const uint64_t separator_lines = delimiter ? 1 : 0;
  if (options.format == FileFormat::Tsv) delimiter = '\t';
  if (options.delimiter) delimiter = options.delimiter;
  for (size_t i = 0; i < options.skip_rows && !head.peek().empty(); ++i) head.at += head.peek().size();

  std::vector<Line> lines;
  const auto next_line = [&]() -> std::optional<HeaderCandidate> {
    auto line = head.next(delimiter, std::nullopt);
    if (!line) return std::nullopt;
    return lines.emplace_back(std::move(*line)).cells;
  };
  const size_t chosen = options.has_header ? choose_header(open_request.fields, next_line) : 0;
  if (lines.empty() && !next_line())
    fail("{} is empty{}", file.name, options.skip_rows > 0 ? " after `skip_rows`" : "");
  const Line& top = lines[chosen];
  // UTF-16 with no byte order mark is valid UTF-8, but for its zeros.
  const std::string through_top = head.before(top.end);
  if (const size_t good = std::min(utf8_prefix(through_top), through_top.find('\0')); good < through_top.size()) {
    fail_not_utf8(file, head.line_number(good));
  }
  if (!top.problem.empty()) fail("{}, line {}: {}", file.name, head.line_number(top.start), top.problem);
  if (top.dialect.delimiter == top.dialect.quote) fail("{}: `quote` cannot be the separator too", file.name);
  if (chosen > 0 && has_records_above(head, lines, chosen)) {
    const uint64_t line = rows_above + head.line_number(top.start);
    fail(
        "{}, line {}: this names the fields, but the lines above it are shaped like records, as if two exports were "
        "joined; if they are titles, set `skip_rows: {}`",
        file.name, line, line - 1 - separator_lines);
  }

  CsvHeader header{{top.dialect, top.cells}, options.has_header ? through_top : head.before(top.start)};
  CsvLayout& layout = header.layout;
  if (!delimiter && top.cells.size() == 1 && is_named_tsv(file)) layout.dialect.delimiter = '\t';
  if (chosen > 0) header.title_lines = head.line_number(top.start) - head.line_number(lines[0].start);
  head.at = top.end;
  const auto first = options.has_header ? head.next(top.dialect.delimiter, top.dialect.padded) : std::nullopt;
  layout.trailing_separator = options.has_header && top.ends_with_separator &&
                              (!first || first->ends_with_separator || first->cells.size() < top.cells.size());
  if (layout.trailing_separator) layout.names.pop_back();
  if (options.has_header) layout.header = HeaderMatcher(layout.names, first.value_or(Line{}).cells, layout.dialect);
  if (!options.has_header) layout.names.assign(top.cells.size(), "");
  if (!options.column_names.empty()) layout.names = options.column_names;
  if (layout.names.size() > kMaxColumns)
    fail("{}: there are more columns than the limit of {}", file.name, kMaxColumns);
  name_unnamed_columns(layout.names);
  layout.quoted_empty = quoted_empty_of(options, top, layout.names.size());
  layout.quoting_in_doubt = !options.quote && layout.dialect.delimiter != ',' && layout.dialect.delimiter != ';';
  const std::string_view top_text = std::string_view(through_top).substr(top.start);
  if (options.has_header && layout.quoting_in_doubt &&
      hides_records(top_text, layout.dialect.delimiter, layout.names.size(), layout.trailing_separator)) {
    fail(
        "{}, line {}: a quote in the header takes in lines that would be whole records; `quote: none` reads them "
        "apart, and `quote: '\"'` as one",
        file.name, rows_above + head.line_number(top.start));
  }
  layout.skip_empty_rows = options.skip_empty_rows;
  return header;
}

}  // namespace sluice

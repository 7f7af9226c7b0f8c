// A CSV file as a source: its columns, its notes, and how its records are copied to a new file.
#include <utility>

#include "base/fail.h"
#include "base/text.h"
#include "formats/csv/header.h"
#include "formats/csv/parser.h"
#include "formats/csv/write.h"
#include "formats/formats.h"
#include "formats/text/header_line.h"
#include "formats/text/text_source.h"

namespace sluice {
namespace {

class CsvSource : public TextSource {
 public:
  CsvSource(const std::shared_ptr<const File>& file, const OpenRequest& open_request, uint64_t rows_above)
      : TextSource(file, open_request.options.encoding), has_header_(open_request.options.has_header) {
    CsvHeader header = read_csv_header(*file, open_request, rows_above);
    layout_ = std::move(header.layout);
    preamble_ = std::move(header.preamble);
    title_lines_ = header.title_lines;
    for (const std::string& name : layout_.names)
      columns_.push_back({.name = name, .type = {Kind::Cell}, .null_words = true});
  }

  std::unique_ptr<Scan> scan(const ScanRequest& request) override {
    oddities_.empty_rows = 0;
    oddities_.repeated_headers = 0;
    oddities_.doubtful_quotes = 0;
    return TextSource::scan(request);
  }

  [[nodiscard]] uint64_t empty_rows() const override { return oddities_.empty_rows; }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes;
    if (title_lines_ > 0) notes.push_back(titles_note(file_->name, title_lines_));
    if (const uint64_t rows = oddities_.empty_rows; rows > 0)
      notes.push_back(empty_rows_note(file_->name, rows, columns_.size()));
    if (const uint64_t rows = oddities_.repeated_headers; rows > 0) {
      notes.push_back(
          format("{}: the header comes again in {}, as if exports were joined; if that is data, skip the "
                 "header with `skip_rows` and name the columns with `header`",
                 file_->name, counted(rows, "record")));
    }
    if (const uint64_t rows = oddities_.doubtful_quotes; rows > 0) {
      notes.push_back(
          format("{}: in {}, a quote joins lines that could be separate records; `quote: none` reads "
                 "them apart, and `quote: '\"'` as one",
                 file_->name, counted(rows, "record")));
    }
    return notes;
  }

  [[nodiscard]] std::string why_malformed(std::string_view record) const override {
    if (has_doubtful_quote(layout_, record))
      return "a quote joins lines that could be separate records; set `quote` to say which is meant";
    const std::string line = std::string(record) + "\n";
    CsvIndex index;
    const bool split = index_csv_exactly(line, 1, true, layout_.dialect, index) == CsvScan::kDone;
    const bool ends_with_separator = trim(record).ends_with(layout_.dialect.delimiter);
    const size_t fields = index.fields - (layout_.trailing_separator && ends_with_separator ? 1 : 0);
    const bool is_header = split && fields == columns_.size() && layout_.header.matches(line.data(), index.ends.data());
    return is_header ? "it repeats the header" : "it has the wrong number of fields";
  }

  [[nodiscard]] Framing framing(std::span<const std::string_view> added) const override {
    if (added.empty() || !has_header_) return {preamble_};
    std::vector<Value> names;
    for (const std::string_view name : added) names.push_back(Value::of(Kind::Text, name));
    Framing framing;
    extend(framing.start, preamble_, false, added, names);
    return framing;
  }

  void extend(std::string& out, std::string_view raw, bool malformed, std::span<const std::string_view> /*names*/,
              std::span<const Value> values) const override {
    const char delimiter = layout_.dialect.delimiter;
    std::string_view record = without_line_end(raw);
    const std::string_view line_end = record.size() < raw.size() ? raw.substr(record.size()) : "\n";
    if (malformed) {
      append_csv_field(out, record, delimiter, layout_.dialect.quote);
      out.append(columns_.size() - 1, delimiter);
    } else {
      if (layout_.trailing_separator && trim(record).ends_with(delimiter))
        record = record.substr(0, record.rfind(delimiter));
      out += record;
    }
    for (const Value& value : values) {
      out.append(1, delimiter).append(layout_.dialect.padded ? " " : "");
      append_report_field(out, to_text(value), delimiter, layout_.dialect.quote);
    }
    out += line_end;
  }

  void compose(std::string& out, std::span<const Record::Field> fields, std::string_view line_end) const override {
    const std::string separator = format("{}{}", layout_.dialect.delimiter, layout_.dialect.padded ? " " : "");
    std::vector<const Record::Field*> unused;
    for (const Record::Field& field : fields) unused.push_back(&field);
    for (const Column& column : columns_) {
      if (&column != &columns_.front()) out += separator;
      const auto field =
          std::ranges::find(unused, fold(column.name), [](const auto* each) { return fold(each->name); });
      if (field == unused.end()) continue;
      if ((*field)->value.present()) append_cell(out, to_text((*field)->value));
      unused.erase(field);
    }
    if (layout_.trailing_separator) out += layout_.dialect.delimiter;
    out += line_end;
  }

 private:
  void append_cell(std::string& out, const std::string& text) const {
    const CsvDialect& dialect = layout_.dialect;
    if (dialect.quote != CsvDialect::kNoQuote) return append_csv_field(out, text, dialect.delimiter, dialect.quote);
    if (text.find_first_of({dialect.delimiter, '\r', '\n'}) != std::string::npos)
      fail("{} has no quoting, so none of its cells can hold a separator or a line end", file_->name);
    out += text;
  }

  std::unique_ptr<BlockParser> parser(const ScanRequest& request) override {
    return csv_parser(layout_, request.columns, oddities_);
  }

  bool has_header_;
  CsvLayout layout_;
  uint64_t title_lines_ = 0;
  CsvTotals oddities_;
};

}  // namespace

std::unique_ptr<Source> open_csv(const std::shared_ptr<const File>& file, const OpenRequest& open_request) {
  return std::make_unique<CsvSource>(file, open_request, 0);
}

std::unique_ptr<Source> open_sheet_text(const std::shared_ptr<const File>& file, const OpenRequest& open_request,
                                        uint64_t rows_above) {
  return std::make_unique<CsvSource>(file, open_request, rows_above);
}

}  // namespace sluice

// A CSV file as a source: turns the scanner's field offsets into rows and the columns that were asked for.
#include <algorithm>
#include <atomic>

#include "base/fail.h"
#include "base/text.h"
#include "formats/csv/header.h"
#include "formats/csv/write.h"
#include "formats/formats.h"
#include "formats/text/header_line.h"
#include "formats/text/text_source.h"
#include "table/malformed.h"

namespace sluice {
namespace {

/// What a scan's notes count.
struct Oddities {
  std::atomic<uint64_t> empty_rows = 0;
  std::atomic<uint64_t> repeated_headers = 0;
  std::atomic<uint64_t> doubtful_quotes = 0;
};

bool has_doubtful_quote(const CsvLayout& layout, std::string_view record) {
  return layout.quoting_in_doubt &&
         hides_records(record, layout.dialect.delimiter, layout.names.size(), layout.trailing_separator);
}

class CsvParser : public BlockParser {
 public:
  CsvParser(const CsvLayout& layout, std::vector<size_t> columns, Oddities& totals)
      : layout_(layout),
        width_(layout.names.size()),
        wanted_(std::move(columns)),
        stores_(wanted_.size()),
        totals_(totals),
        odd_starts_(layout.header.endings()) {
    odd_starts_.add_every_size(layout.dialect.delimiter);
    for (char space = 0; space <= ' '; ++space) odd_starts_.add_every_size(space);
  }

  /// The first line start, unless the next quote after it plainly closes a field: then that line end was quoted.
  [[nodiscard]] size_t guess_start(std::string_view text) const override {
    const size_t start = after_line_end(text);
    if (!multiline_) return start;
    const char mark = layout_.dialect.quote;
    for (size_t quote = text.find(mark, start); quote < text.size() - 1; quote = text.find(mark, quote + 1)) {
      const auto is_edge = [&](char c) { return c == layout_.dialect.delimiter || c == '\n' || c == '\r'; };
      if (text[quote + 1] == mark) {
        ++quote;
      } else {
        return !is_edge(text[quote - 1]) && is_edge(text[quote + 1]) ? after_line_end(text, quote) : start;
      }
    }
    return start;
  }

  std::optional<Extent> split(std::string_view text, size_t stop, bool at_end) override {
    const CsvScan result = index_csv(text, stop, at_end, layout_.dialect, index_);
    if (result == CsvScan::kUnclosedQuote) {
      const std::string_view hint = layout_.quoting_in_doubt ? "; `quote: none` reads a file with no quoting" : "";
      throw Broken{index_.quote_at, format("a quote opens here and is never closed{}", hint)};
    }
    if (result != CsvScan::kDone) return std::nullopt;
    text_ = text.data();
    all_quoted_.clear();
    if (!find_even_rows()) find_rows();
    mark_misreadings();
    return Extent{index_.bytes, rows_, index_.lines, index_.known_ascii};
  }

  void accept() override {
    if (empty_rows_ > 0) totals_.empty_rows += empty_rows_;
    if (repeated_headers_ > 0) totals_.repeated_headers += repeated_headers_;
    if (doubtful_quotes_ > 0) totals_.doubtful_quotes += doubtful_quotes_;
    multiline_ |= index_.lines > index_.records;
  }

  void fill(Batch& batch) override {
    arena_.clear();
    batch.malformed = any_malformed_ ? malformed_.data() : nullptr;
    batch.columns.resize(wanted_.size());
    for (size_t i = 0; i < wanted_.size(); ++i) {
      std::string_view* texts = stores_[i].texts.room(rows_);
      uint8_t* states = stores_[i].states.room(rows_);
      read_column(wanted_[i], 0, rows_, texts, states);
      batch.columns[i] = {{Kind::Cell}, Layout::Texts, texts, states};
    }
  }

  [[nodiscard]] std::string_view text_of(size_t row) const override {
    const size_t first = firsts_[row];
    const size_t count = even_ ? width_ : record_end(first) - first;
    return {text_ + static_cast<uint32_t>(index_.ends[first] + 1), text_ + index_.ends[first + count] + 1};
  }

  bool read_whole(size_t row, Record& record) override {
    if (any_malformed_ && malformed_[row] != 0) return false;
    for (size_t column = 0; column < width_; ++column) {
      std::string_view text;
      uint8_t state = kPresent;
      read_column(column, row, 1, &text, &state);
      record.add(layout_.names[column], state == kPresent ? Value::of(Kind::Cell, text) : Value{});
    }
    return true;
  }

 private:
  struct Store {
    Buffer<std::string_view> texts;
    Buffer<uint8_t> states;
  };

  /// The field after the one at `first`'s record.
  [[nodiscard]] size_t record_end(size_t first) const {
    while (text_[index_.ends[++first]] == layout_.dialect.delimiter) {
    }
    return first;
  }

  /// Whether fields [first, end) hold nothing but separators and spaces.
  [[nodiscard]] bool blank(size_t first, size_t end) const {
    return std::all_of(text_ + static_cast<uint32_t>(index_.ends[first] + 1), text_ + index_.ends[end],
                       [this](char c) { return c == layout_.dialect.delimiter || is_space(c) || c == '\r'; });
  }

  /// The usual block, in which every record has all its fields and none is empty.
  bool find_even_rows() {
    rows_ = index_.records;
    if (index_.fields != rows_ * width_) return even_ = false;
    uint32_t* __restrict firsts = firsts_.room(rows_);
    const uint32_t* ends = index_.ends.data();
    const char delimiter = layout_.dialect.delimiter;
    const size_t width = width_;
    const HeaderMatcher& header = layout_.header;
    const char* text = text_;
    bool odd = false;
    may_hold_header_ = false;
    for (size_t row = 0, first = 0, rows = rows_; row < rows; ++row, first += width) {
      firsts[row] = static_cast<uint32_t>(first);
      const uint32_t end = ends[first + width];
      odd |= text[end] == delimiter;
      const uint32_t start = ends[first] + 1;
      const uint32_t size = ends[first + 1] - start;
      // For an empty field, this is the byte that ends it.
      const char last = text[size > 0 ? ends[first + 1] - 1 : start];
      if (!odd_starts_.may_hold(last, size)) [[likely]]
        continue;
      const char lead = text[start];
      if (header.may_start_with(text + start, size)) may_hold_header_ = true;
      if (lead == delimiter || static_cast<unsigned char>(lead) <= ' ') odd |= blank(first, first + width);
    }
    any_malformed_ = false;
    empty_rows_ = 0;
    return even_ = !odd;
  }

  void find_rows() {
    firsts_.room(index_.records);
    malformed_.room(index_.records);
    rows_ = empty_rows_ = 0;
    any_malformed_ = false;
    may_hold_header_ = true;
    for (size_t first = 0, end = 0; first < index_.fields; first = end) {
      end = record_end(first);
      const size_t count = end - first;
      const bool fits = count == width_ || (layout_.trailing_separator && count == width_ + 1 && blank(end - 1, end));
      if (blank(first, end)) {
        if (layout_.skip_empty_rows || (count == 1 && width_ > 1)) continue;
        empty_rows_ += fits ? 1 : 0;
      }
      firsts_[rows_] = static_cast<uint32_t>(first);
      malformed_[rows_++] = fits ? 0 : 1;
      any_malformed_ |= !fits;
    }
  }

  [[nodiscard]] bool repeats_header(size_t row) const {
    const uint32_t* ends = &index_.ends[firsts_[row]];
    const uint32_t start = ends[0] + 1;
    return layout_.header.may_start_with(text_ + start, ends[1] - start) && layout_.header.matches(text_, ends);
  }

  void mark_malformed(size_t row) {
    if (!any_malformed_) std::fill_n(malformed_.room(rows_), rows_, 0);
    any_malformed_ = true;
    malformed_[row] = 1;
  }

  void mark_misreadings() {
    repeated_headers_ = doubtful_quotes_ = 0;
    const bool may_hide_records = layout_.quoting_in_doubt && index_.lines > index_.records;
    if (!may_hold_header_ && !may_hide_records) return;
    for (size_t row = 0; row < rows_; ++row) {
      const bool has_its_fields = !any_malformed_ || malformed_[row] == 0;
      if (may_hide_records && has_doubtful_quote(layout_, text_of(row))) {
        ++doubtful_quotes_;
        mark_malformed(row);
      } else if (has_its_fields && repeats_header(row)) {
        ++repeated_headers_;
        mark_malformed(row);
      }
    }
  }

  [[nodiscard]] bool is_quoted(size_t field) const {
    const char* start = text_ + static_cast<uint32_t>(index_.ends[field] + 1);
    if (layout_.dialect.padded && *start == ' ') ++start;
    return *start == layout_.dialect.quote;
  }

  bool is_all_quoted(size_t row) {
    all_quoted_.resize(rows_);
    if (!all_quoted_[row]) {
      size_t quoted = 0;
      while (quoted < width_ && is_quoted(firsts_[row] + quoted)) ++quoted;
      all_quoted_[row] = quoted == width_;
    }
    return all_quoted_[row] == true;
  }

  void read_column(size_t column, size_t from, size_t count, std::string_view* __restrict texts,
                   uint8_t* __restrict states) {
    const uint32_t* ends = index_.ends.data() + column;
    const uint32_t* firsts = firsts_.data() + from;
    const uint8_t* malformed = any_malformed_ ? malformed_.data() + from : nullptr;
    const char* text = text_;
    met_quoted_empty_ = false;
    const bool last = column + 1 == width_;
    const bool padded = layout_.dialect.padded;
    const bool inner_quotes = index_.inner_quotes;
    const char quote = layout_.dialect.quote;
    const bool quoted_empty_is_missing = layout_.quoted_empty == QuotedEmpty::kMissing;
    for (size_t i = 0; i < count; ++i) {
      if (malformed != nullptr && malformed[i] != 0) [[unlikely]] {
        texts[i] = {};
        states[i] = kMissing;
        continue;
      }
      const char* start = text + static_cast<uint32_t>(ends[firsts[i]] + 1);
      const char* end = text + ends[firsts[i] + 1];
      if (last && end > start && end[-1] == '\r') --end;
      if (padded && *start == ' ') ++start;
      std::string_view field(start, end);
      bool missing = field.empty();
      if (*start == quote) {
        field = inner_quotes ? unquote(field, quote, arena_) : std::string_view(start + 1, end - 1);
        missing = field.empty() && quoted_empty_is_missing;
        if (field.empty()) met_quoted_empty_ = true;
      }
      texts[i] = field;
      states[i] = missing ? kMissing : kPresent;
    }
    if (!met_quoted_empty_ || layout_.quoted_empty != QuotedEmpty::kMissingIfAllQuoted) return;
    for (size_t i = 0; i < count; ++i) {
      if (texts[i].empty() && states[i] == kPresent && is_all_quoted(from + i)) states[i] = kMissing;
    }
  }

  const CsvLayout& layout_;
  size_t width_;
  std::vector<size_t> wanted_;
  std::vector<Store> stores_;
  Oddities& totals_;
  /// The first fields of records that could be blank, or the header again, by their last byte.
  FieldShapes odd_starts_;
  bool multiline_ = false;

  const char* text_ = nullptr;
  CsvIndex index_;
  /// For each row, the position of its first field in the index.
  Buffer<uint32_t> firsts_;
  Buffer<uint8_t> malformed_;
  /// For each row, once it has been asked.
  std::vector<std::optional<bool>> all_quoted_;
  size_t rows_ = 0;
  size_t empty_rows_ = 0;
  size_t repeated_headers_ = 0;
  size_t doubtful_quotes_ = 0;
  bool may_hold_header_ = false;
  /// In the column being read.
  bool met_quoted_empty_ = false;
  bool even_ = false;
  bool any_malformed_ = false;
  Arena arena_;
};

class CsvSource : public TextSource, public MalformedCauses {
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
    oddities_.empty_rows = oddities_.repeated_headers = oddities_.doubtful_quotes = 0;
    return TextSource::scan(request);
  }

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

 private:
  std::unique_ptr<BlockParser> parser(const ScanRequest& request) override {
    return std::make_unique<CsvParser>(layout_, request.columns, oddities_);
  }

  bool has_header_;
  CsvLayout layout_;
  uint64_t title_lines_ = 0;
  Oddities oddities_;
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

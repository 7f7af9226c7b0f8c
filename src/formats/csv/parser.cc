// Parses a block of CSV: the scanner finds its fields, CsvRows finds its rows, and this turns fields into cells.
#include "formats/csv/parser.h"

#include <optional>
#include <utility>

#include "base/fail.h"
#include "formats/csv/rows.h"
#include "formats/csv/scanner.h"

namespace sluice {
namespace {

/// A field without the CR of its line end, and without the space that pads its delimiter.
inline std::string_view bare_field(const char* start, const char* end, bool ends_line, bool padded) {
  if (ends_line && end > start && end[-1] == '\r') --end;
  if (padded && *start == ' ') ++start;
  return {start, end};
}

class CsvParser : public BlockParser {
 public:
  CsvParser(const CsvLayout& layout, std::vector<size_t> columns, CsvTotals& totals)
      : layout_(layout),
        width_(layout.names.size()),
        wanted_(std::move(columns)),
        stores_(wanted_.size()),
        totals_(totals),
        rows_(layout, index_) {}

  /// The first line start, unless the next quote after it plainly closes a field: then that line end was quoted.
  [[nodiscard]] size_t guess_start(std::string_view text) const override {
    const size_t start = after_line_end(text);
    if (!met_quoted_line_end_) return start;
    const size_t quote = lone_quote(text, start);
    if (quote == std::string_view::npos) return start;
    const bool closes_field = !ends_field(text[quote - 1]) && ends_field(text[quote + 1]);
    return closes_field ? after_line_end(text, quote) : start;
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
    rows_.find(text_);
    return Extent{index_.bytes, rows_.size(), index_.lines, index_.known_ascii};
  }

  void accept() override {
    // The threads share the totals, so those are touched only if they change.
    const CsvOddities& found = rows_.oddities();
    if (found.empty_rows > 0) totals_.empty_rows += found.empty_rows;
    if (found.repeated_headers > 0) totals_.repeated_headers += found.repeated_headers;
    if (found.doubtful_quotes > 0) totals_.doubtful_quotes += found.doubtful_quotes;
    if (index_.lines > index_.records) met_quoted_line_end_ = true;
  }

  void fill(Batch& batch) override {
    arena_.clear();
    batch.malformed = rows_.malformed();
    batch.columns.resize(wanted_.size());
    for (size_t i = 0; i < wanted_.size(); ++i) {
      std::string_view* texts = stores_[i].texts.room(rows_.size());
      uint8_t* states = stores_[i].states.room(rows_.size());
      read_column(wanted_[i], 0, rows_.size(), texts, states);
      batch.columns[i] = {{Kind::Cell}, Layout::Texts, texts, states};
    }
  }

  [[nodiscard]] std::string_view text_of(size_t row) const override { return rows_.text_of(row); }

  bool read_whole(size_t row, Record& record) override {
    if (rows_.is_malformed(row)) return false;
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

  [[nodiscard]] bool ends_field(char c) const { return c == layout_.dialect.delimiter || is_line_end(c); }

  /// The next quote that is followed by another kind of byte, and so is not half of a pair. Or npos.
  [[nodiscard]] size_t lone_quote(std::string_view text, size_t from) const {
    const char quote = layout_.dialect.quote;
    for (size_t at = text.find(quote, from); at < text.size() - 1; at = text.find(quote, at + 2)) {
      if (text[at + 1] != quote) return at;
    }
    return std::string_view::npos;
  }

  /// Of `count` rows, starting with row `from`.
  void read_column(size_t column, size_t from, size_t count, std::string_view* texts, uint8_t* states) {
    read_cells(column, from, count, texts, states);
    if (!met_quoted_empty_ || layout_.quoted_empty != QuotedEmpty::kMissingIfAllQuoted) return;
    for (size_t i = 0; i < count; ++i) {
      const bool is_quoted_empty = texts[i].empty() && states[i] == kPresent;
      if (is_quoted_empty && is_all_quoted(from + i)) states[i] = kMissing;
    }
  }

  void read_cells(size_t column, size_t from, size_t count, std::string_view* __restrict texts,
                  uint8_t* __restrict states) {
    // The loop reads only local copies, which its stores cannot change.
    const uint32_t* ends = index_.ends.data() + column;
    const uint32_t* first_fields = rows_.first_fields() + from;
    const uint8_t* malformed = rows_.malformed() != nullptr ? rows_.malformed() + from : nullptr;
    const char* text = text_;
    const bool ends_line = column + 1 == width_;
    const bool padded = layout_.dialect.padded;
    const bool inner_quotes = index_.inner_quotes;
    const char quote = layout_.dialect.quote;
    const bool quoted_empty_is_missing = layout_.quoted_empty == QuotedEmpty::kMissing;
    met_quoted_empty_ = false;
    for (size_t i = 0; i < count; ++i) {
      if (malformed != nullptr && malformed[i] != 0) [[unlikely]] {
        texts[i] = {};
        states[i] = kMissing;
        continue;
      }
      const uint32_t start = ends[first_fields[i]] + 1;
      const uint32_t end = ends[first_fields[i] + 1];
      std::string_view cell = bare_field(text + start, text + end, ends_line, padded);
      bool missing = cell.empty();
      // An empty field is followed by a byte that is no quote, so it needs no test of its own.
      const char* first = cell.data();
      if (*first == quote) {
        cell = inner_quotes ? unquote(cell, quote, arena_) : std::string_view(first + 1, cell.size() - 2);
        missing = cell.empty() && quoted_empty_is_missing;
        if (cell.empty()) met_quoted_empty_ = true;
      }
      texts[i] = cell;
      states[i] = missing ? kMissing : kPresent;
    }
  }

  [[nodiscard]] bool is_quoted(size_t field) const {
    const char* start = text_ + index_.start_of(field);
    if (layout_.dialect.padded && *start == ' ') ++start;
    return *start == layout_.dialect.quote;
  }

  bool is_all_quoted(size_t row) {
    all_quoted_.resize(rows_.size());
    if (!all_quoted_[row].has_value()) {
      size_t quoted = 0;
      while (quoted < width_ && is_quoted(rows_.first_fields()[row] + quoted)) ++quoted;
      all_quoted_[row] = quoted == width_;
    }
    return *all_quoted_[row];
  }

  const CsvLayout& layout_;
  size_t width_;
  std::vector<size_t> wanted_;
  std::vector<Store> stores_;
  CsvTotals& totals_;
  /// In any block so far.
  bool met_quoted_line_end_ = false;

  // Of the last split().
  const char* text_ = nullptr;
  CsvIndex index_;
  CsvRows rows_;
  /// For each row, once it has been asked.
  std::vector<std::optional<bool>> all_quoted_;
  /// In the column that was read last.
  bool met_quoted_empty_ = false;
  Arena arena_;
};

}  // namespace

std::unique_ptr<BlockParser> csv_parser(const CsvLayout& layout, std::vector<size_t> columns, CsvTotals& totals) {
  return std::make_unique<CsvParser>(layout, std::move(columns), totals);
}

}  // namespace sluice

// Reads the first records of a CSV file, while it is not yet known how the file is written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/csv/scanner.h"
#include "formats/text/window.h"
#include "store/file.h"
#include "table/read_options.h"

namespace sluice {

/// A record near the top, split by the separator that suits it best.
struct HeadRecord {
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

/// It starts after the byte order mark, and keeps all that it has read.
class HeadReader {
 public:
  HeadReader(const File& file, const ReadOptions& options);

  [[nodiscard]] uint64_t line_number(size_t offset) const;
  /// The file's text up to there.
  [[nodiscard]] std::string before(size_t offset) const;

  /// The next physical line, with its line end. Empty at the end of the file.
  std::string_view peek_line();
  void skip_line() { at_ += peek_line().size(); }
  void move_to(size_t offset) { at_ = offset; }

  /// The next record that is not blank. What is not given of its dialect is guessed.
  std::optional<HeadRecord> next(std::optional<char> delimiter, std::optional<bool> padded);
  /// The same, in a known dialect.
  std::optional<HeadRecord> next(const CsvDialect& dialect) { return next(dialect.delimiter, dialect.padded); }

 private:
  [[nodiscard]] std::string_view text() const { return window_.from(0); }
  void grow();
  /// How often each of the usual separators stands outside quotes in the next record.
  std::vector<size_t> count_separators();
  void guess_separator(HeadRecord& record);
  void split(HeadRecord& record);
  void take_cells(HeadRecord& record) const;
  [[nodiscard]] bool every_separator_is_padded(const HeadRecord& record) const;

  const File& file_;
  char quote_;
  size_t stated_columns_;
  std::unique_ptr<Bytes> bytes_;
  Window window_;
  size_t at_ = 0;
  /// Of the record that was split last.
  CsvIndex index_;
};

}  // namespace sluice

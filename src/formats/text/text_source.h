// What CSV and JSON share: reading a text file in blocks on many threads, and finding a row again.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/text/block_chain.h"
#include "store/file.h"
#include "table/source.h"

namespace sluice {

/// A stretch of a file's text in memory, followed by kPadding zeros so that SIMD code may read past its end.
class Window {
 public:
  static constexpr size_t kPadding = 128;

  explicit Window(Bytes& bytes) : bytes_(bytes) {}

  void load(uint64_t offset, size_t size);
  /// Doubles it.
  void grow();
  /// From `offset` on. If the file's last line has no line end, this has one.
  [[nodiscard]] std::string_view from(uint64_t offset) const;
  /// The offset of the end of the file, if the window reaches it.
  [[nodiscard]] std::optional<uint64_t> end() const { return end_; }

 private:
  void read(size_t size);

  Bytes& bytes_;
  Buffer<char> buffer_;
  /// Unused bytes before the text.
  size_t lead_ = 0;
  uint64_t offset_ = 0;
  size_t size_ = 0;
  std::optional<uint64_t> end_;
};

/// The offset just past the first line end (LF, CRLF or CR) at or after `from`, or npos.
size_t after_line_end(std::string_view text, size_t from = 0);
inline std::string_view without_line_end(std::string_view text) {
  return text.substr(0, text.find_last_not_of("\r\n") + 1);
}
uint64_t count_line_ends(std::string_view text);

/// One thread's parser of blocks.
class BlockParser {
 public:
  struct Extent {
    size_t bytes = 0;
    size_t rows = 0;
    size_t lines = 0;
    bool known_ascii = false;
  };
  /// A fault in the text. The parser does not know its line, and it may come only of a wrong guess.
  struct Broken {
    size_t offset;
    std::string problem;
  };

  virtual ~BlockParser() = default;

  /// Where a record probably starts, given the text from one byte before a block. npos if there is no telling.
  [[nodiscard]] virtual size_t guess_start(std::string_view text) const { return after_line_end(text); }
  /// Finds the records of `text` that start before `stop`. Empty if the last of them needs more text than there is,
  /// which cannot be so `at_end`. Throws Broken.
  virtual std::optional<Extent> split(std::string_view text, size_t stop, bool at_end) = 0;
  /// The last split() was from a proved start, and this scan will not see its records again.
  virtual void accept() {}

  // On the rows of the last split():
  /// Sets the columns and `malformed`. Throws Broken.
  virtual void fill(Batch& batch) = 0;
  /// With its line end.
  [[nodiscard]] virtual std::string_view text_of(size_t row) const = 0;
  /// False if the row is malformed.
  virtual bool read_whole(size_t row, Record& record) = 0;
};

class TextSource : public Source {
 public:
  [[nodiscard]] const std::vector<Column>& columns() const override { return columns_; }
  std::unique_ptr<Scan> scan(const ScanRequest& request) override;
  std::vector<Record> fetch(std::span<const uint64_t> rows, const Resources& resources) override;
  [[nodiscard]] uint64_t size_hint() const override;

  /// What goes around records that are copied to a new file.
  struct Framing {
    std::string start;
    std::string between;
    std::string end;
  };
  /// `added` names the columns that extend() adds, if it is used.
  [[nodiscard]] virtual Framing framing(std::span<const std::string_view> added) const = 0;
  /// Appends a record from Batch::raw with more fields. A malformed one goes whole into one field, so that the new
  /// file can be loaded.
  virtual void extend(std::string& out, std::string_view raw, bool malformed, std::span<const std::string_view> names,
                      std::span<const Value> values) const = 0;

 protected:
  TextSource(std::shared_ptr<const File> file, std::string encoding)
      : file_(std::move(file)), encoding_(std::move(encoding)) {}

  virtual std::unique_ptr<BlockParser> parser(const ScanRequest& request) = 0;

  std::shared_ptr<const File> file_;
  std::string encoding_;
  // Set by a subclass as it opens the file.
  std::vector<Column> columns_;
  std::string preamble_;

 private:
  class TextScan;
  class TextReader;

  std::vector<TextPosition> marks_;
  size_t marked_block_bytes_ = 0;
};

}  // namespace sluice

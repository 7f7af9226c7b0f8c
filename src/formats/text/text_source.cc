#include "formats/text/text_source.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"

namespace sluice {
namespace {

/// Read past a block's end, so that its last record is usually whole.
size_t with_slack(size_t block_bytes) { return block_bytes + block_bytes / 64 + 16; }

[[noreturn]] void fail_broken(const File& file, std::string_view text, uint64_t first_line,
                              const BlockParser::Broken& broken) {
  fail("{}, line {}: {}", file.name, first_line + count_line_ends(text.substr(0, broken.offset)), broken.problem);
}

/// Splits from a proved start, reading as much more as the last record needs.
BlockParser::Extent split_whole(const File& file, Window& window, BlockParser& parser, const TextPosition& start,
                                size_t stop) {
  for (;; window.grow()) {
    const std::string_view text = window.from(start.offset);
    try {
      const auto extent = parser.split(text, stop, window.end().has_value());
      const size_t least = extent ? extent->bytes : text.size();
      if (least > kMaxRecordBytes + (extent ? 0 : stop)) {
        const auto last = extent && extent->rows > 0 ? parser.text_of(extent->rows - 1) : text;
        if (last.size() > kMaxRecordBytes)
          fail_record_too_long(file, start.line + count_line_ends({text.data(), last.data()}));
      }
      if (extent) return *extent;
    } catch (const BlockParser::Broken& broken) {
      fail_broken(file, text, start.line, broken);
    }
  }
}

}  // namespace

void Window::load(uint64_t offset, size_t size) {
  offset_ = offset;
  size_ = 0;
  end_.reset();
  // The kernel copies fastest between equal places in a cache line. On some processors, others take three times as
  // long.
  constexpr size_t kLine = 64;
  lead_ = (offset - reinterpret_cast<uintptr_t>(buffer_.room(kLine + size + kPadding + 1))) % kLine;
  read(size);
}

void Window::grow() { read(size_ + std::min(size_, kMaxRecordBytes / 4)); }

void Window::read(size_t size) {
  char* text = buffer_.room(lead_ + size + kPadding + 1, lead_ + size_) + lead_;
  size_ += bytes_.read_at(offset_ + size_, text + size_, size - size_);
  if (size_ < size) {
    end_ = offset_ + size_;
    if (size_ > 0 && text[size_ - 1] != '\n' && text[size_ - 1] != '\r') text[size_++] = '\n';
  }
  std::memset(text + size_, 0, kPadding);
}

std::string_view Window::from(uint64_t offset) const {
  return std::string_view(buffer_.data() + lead_, size_).substr(std::min<uint64_t>(offset - offset_, size_));
}

size_t after_line_end(std::string_view text, size_t from) {
  for (size_t at = from; at < text.size(); ++at) {
    if (text[at] == '\n' || text[at] == '\r') return at + (text.substr(at, 2) == "\r\n" ? 2 : 1);
  }
  return std::string_view::npos;
}

uint64_t count_line_ends(std::string_view text) {
  uint64_t count = count_bytes(reinterpret_cast<const uint8_t*>(text.data()), text.size(), '\n');
  for (size_t at = 0; (at = text.find('\r', at)) != std::string_view::npos; ++at)
    count += text.substr(at, 2) != "\r\n" ? 1 : 0;
  return count;
}

class TextSource::TextScan : public Scan {
 public:
  TextScan(TextSource& owner, ScanRequest asked)
      : source(owner),
        request(std::move(asked)),
        bytes(open_text(*owner.file_, owner.encoding_)),
        chain({owner.preamble_.size(), 0, 1 + count_line_ends(owner.preamble_)}, request.resources.block_bytes) {}

  std::unique_ptr<Reader> reader() override;

  void finish() override {
    source.file_->require_unchanged();
    source.marks_ = chain.take_marks();
    source.marked_block_bytes_ = request.resources.block_bytes;
  }

  TextSource& source;
  ScanRequest request;
  std::unique_ptr<Bytes> bytes;
  BlockChain chain;
};

class TextSource::TextReader : public Reader {
 public:
  explicit TextReader(TextScan& scan)
      : scan_(scan), file_(*scan.source.file_), window_(*scan.bytes), parser_(scan.source.parser(scan.request)) {}

  bool next(Batch& batch) override {
    try {
      while (const auto block = scan_.chain.claim()) {
        if (read_block(*block, batch)) return true;
      }
    } catch (...) {
      scan_.chain.end();
      throw;
    }
    return false;
  }

 private:
  std::optional<BlockParser::Extent> try_split(uint64_t from, uint64_t stop) {
    try {
      const auto extent = parser_->split(window_.from(from), stop - from, window_.end().has_value());
      return extent && valid_utf8(from, *extent) ? extent : std::nullopt;
    } catch (const BlockParser::Broken&) {
      return std::nullopt;
    }
  }

  [[nodiscard]] bool valid_utf8(uint64_t from, const BlockParser::Extent& extent) const {
    return extent.known_ascii || is_utf8(window_.from(from).substr(0, extent.bytes));
  }

  bool read_block(uint64_t block, Batch& batch) {
    BlockChain& chain = scan_.chain;
    const uint64_t stop = chain.begin(block + 1);
    const uint64_t from = chain.begin(block) - (block > 0 ? 1 : 0);
    window_.load(from, with_slack(stop - from));
    const uint64_t guess =
        from + (block > 0 ? std::min<uint64_t>(parser_->guess_start(window_.from(from)), stop - from) : 0);
    auto extent = guess < stop ? try_split(guess, stop) : std::nullopt;

    const auto start = chain.await(block);
    if (!start) return false;
    if (start->offset >= stop) {
      chain.pass(*start);
      return false;
    }
    if (!extent || guess != start->offset) {
      extent = split_whole(file_, window_, *parser_, *start, stop - start->offset);
      if (const std::string_view text = window_.from(start->offset); !valid_utf8(start->offset, *extent)) {
        fail_not_utf8(file_, start->line + count_line_ends(text.substr(0, utf8_prefix(text))));
      }
    }
    const uint64_t end = start->offset + extent->bytes;
    scan_.bytes->release_before(stop - 1);
    if (window_.end() && end >= *window_.end()) {
      chain.end({end, start->row + extent->rows, 0});
    } else {
      chain.pass({end, start->row + extent->rows, start->line + extent->lines});
    }
    parser_->accept();
    if (extent->rows > 0) fill(*start, extent->rows, batch);
    return extent->rows > 0;
  }

  void fill(const TextPosition& start, size_t rows, Batch& batch) {
    batch.first_row = start.row;
    batch.size = rows;
    const std::string_view text = window_.from(start.offset);
    try {
      parser_->fill(batch);
    } catch (const BlockParser::Broken& broken) {
      fail_broken(file_, text, start.line, broken);
    }
    if (!scan_.request.raw) return;
    batch.raw = raw_.room(rows);
    for (size_t row = 0; row < rows; ++row) raw_[row] = parser_->text_of(row);
    if (std::string_view& last = raw_[rows - 1]; window_.end()) {
      last = last.substr(0, *window_.end() - start.offset - (last.data() - text.data()));
    }
  }

  TextScan& scan_;
  const File& file_;
  Window window_;
  std::unique_ptr<BlockParser> parser_;
  Buffer<std::string_view> raw_;
};

std::unique_ptr<Reader> TextSource::TextScan::reader() { return std::make_unique<TextReader>(*this); }

std::unique_ptr<Scan> TextSource::scan(const ScanRequest& request) {
  return std::make_unique<TextScan>(*this, request);
}

std::vector<Record> TextSource::fetch(std::span<const uint64_t> rows, const Resources& /*resources*/) {
  const std::unique_ptr<Bytes> bytes = open_text(*file_, encoding_);
  Window window(*bytes);
  const std::unique_ptr<BlockParser> block = parser({});
  std::vector<Record> records;
  for (size_t i = 0; i < rows.size();) {
    const TextPosition mark = mark_before(marks_, rows[i]);
    const size_t stop = marked_block_bytes_ - (mark.offset - preamble_.size()) % marked_block_bytes_;
    bytes->release_before(mark.offset);
    window.load(mark.offset, with_slack(marked_block_bytes_));
    const size_t count = split_whole(*file_, window, *block, mark, stop).rows;
    if (rows[i] >= mark.row + count) fail("{} changed while it was being read", file_->name);
    const char* counted_to = window.from(mark.offset).data();
    for (uint64_t line = mark.line; i < rows.size() && rows[i] < mark.row + count; ++i) {
      const std::string_view text = block->text_of(rows[i] - mark.row);
      line += count_line_ends({std::exchange(counted_to, text.data()), text.data()});
      Record& record = records.emplace_back();
      record.row = rows[i] + 1;
      record.line = line;
      if (!block->read_whole(rows[i] - mark.row, record)) record.malformed = without_line_end(text);
    }
  }
  return records;
}

uint64_t TextSource::size_hint() const { return file_->size * 4; }

}  // namespace sluice

#include "formats/text/text_source.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/assert.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/text/window.h"

namespace sluice {
namespace {

/// Read past a block's end, so that its last record is usually whole.
size_t with_slack(size_t block_bytes) { return block_bytes + block_bytes / 64 + 16; }

[[noreturn]] void fail_broken(const File& file, std::string_view text, uint64_t first_line,
                              const BlockParser::Broken& broken) {
  fail("{}, line {}: {}", file.name, first_line + count_line_ends(text.substr(0, broken.offset)), broken.problem);
}

/// Only the last record of a block can be much longer than the block.
void require_short_last_record(const File& file, std::string_view text, uint64_t first_line, std::string_view last) {
  if (last.size() > kMaxRecordBytes)
    fail_record_too_long(file, first_line + count_line_ends({text.data(), last.data()}));
}

/// Splits from a proved start, reading as much more as the last record needs.
BlockParser::Extent split_whole(const File& file, Window& window, BlockParser& parser, const TextPosition& start,
                                size_t stop) {
  for (;;) {
    const std::string_view text = window.from(start.offset);
    std::optional<BlockParser::Extent> extent;
    try {
      extent = parser.split(text, stop, window.end().has_value());
    } catch (const BlockParser::Broken& broken) {
      fail_broken(file, text, start.line, broken);
    }
    if (extent) {
      if (extent->bytes > kMaxRecordBytes)
        require_short_last_record(file, text, start.line, extent->rows > 0 ? parser.text_of(extent->rows - 1) : text);
      return *extent;
    }
    if (text.size() > stop + kMaxRecordBytes) fail_record_too_long(file, start.line);
    window.grow();
  }
}

}  // namespace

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
  /// Loads the block, and tells where its first record probably starts: at its end, if none does.
  uint64_t load_and_guess(uint64_t block) {
    const uint64_t begin = scan_.chain.begin(block);
    const uint64_t stop = scan_.chain.begin(block + 1);
    if (block == 0) {
      window_.load(begin, with_slack(stop - begin));
      return begin;
    }
    // The byte before tells whether a record starts at the very first.
    const uint64_t from = begin - 1;
    window_.load(from, with_slack(stop - from));
    return from + std::min<uint64_t>(parser_->guess_start(window_.from(from)), stop - from);
  }

  /// Empty for any trouble, which may come only of a wrong guess.
  std::optional<BlockParser::Extent> split_from_guess(uint64_t guess, uint64_t stop) {
    if (guess >= stop) return std::nullopt;
    try {
      const auto extent = parser_->split(window_.from(guess), stop - guess, window_.end().has_value());
      if (!extent || !valid_utf8(guess, *extent)) return std::nullopt;
      return extent;
    } catch (const BlockParser::Broken&) {
      return std::nullopt;
    }
  }

  BlockParser::Extent split_from_proved(const TextPosition& start, uint64_t stop) {
    const BlockParser::Extent extent = split_whole(file_, window_, *parser_, start, stop - start.offset);
    if (!valid_utf8(start.offset, extent)) {
      const std::string_view text = window_.from(start.offset);
      fail_not_utf8(file_, start.line + count_line_ends(text.substr(0, utf8_prefix(text))));
    }
    return extent;
  }

  [[nodiscard]] bool valid_utf8(uint64_t from, const BlockParser::Extent& extent) const {
    return extent.known_ascii || is_utf8(window_.from(from).substr(0, extent.bytes));
  }

  /// False if the block has no rows.
  bool read_block(uint64_t block, Batch& batch) {
    BlockChain& chain = scan_.chain;
    const uint64_t stop = chain.begin(block + 1);
    const uint64_t guess = load_and_guess(block);
    const auto guessed = split_from_guess(guess, stop);

    const auto start = chain.await(block);
    if (!start) return false;
    const bool lies_inside_a_record = start->offset >= stop;
    if (lies_inside_a_record) {
      chain.pass(*start);
      return false;
    }
    const BlockParser::Extent extent = guessed && guess == start->offset ? *guessed : split_from_proved(*start, stop);
    const TextPosition next{start->offset + extent.bytes, start->row + extent.rows, start->line + extent.lines};
    scan_.bytes->release_before(stop - 1);
    const bool file_has_ended = window_.end() && next.offset >= *window_.end();
    if (file_has_ended) {
      chain.end(next);
    } else {
      chain.pass(next);
    }
    parser_->accept();
    if (extent.rows == 0) return false;
    fill(*start, extent.rows, batch);
    return true;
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
    if (!window_.end()) return;
    // Leave out a line end that only the window has.
    std::string_view& last = raw_[rows - 1];
    const uint64_t last_offset = start.offset + (last.data() - text.data());
    last = last.substr(0, *window_.end() - last_offset);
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
  SLUICE_ASSERT(std::ranges::is_sorted(rows));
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
    uint64_t line = mark.line;
    for (; i < rows.size() && rows[i] < mark.row + count; ++i) {
      const std::string_view text = block->text_of(rows[i] - mark.row);
      line += count_line_ends({counted_to, text.data()});
      counted_to = text.data();
      Record& record = records.emplace_back();
      record.row = rows[i] + 1;
      record.line = line;
      const bool is_well_formed = block->read_whole(rows[i] - mark.row, record);
      if (!is_well_formed) record.malformed = without_line_end(text);
    }
  }
  return records;
}

uint64_t TextSource::size_hint() const { return file_->size * 4; }

}  // namespace sluice

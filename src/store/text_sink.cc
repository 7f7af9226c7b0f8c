#include "store/text_sink.h"

#include <iconv.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <cerrno>
#include <vector>

#include "base/assert.h"
#include "base/buffer.h"
#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

constexpr size_t kSinkBlock = size_t{128} << 10;

/// Gathers small pieces into one write.
class BufferedSink : public TextSink {
 public:
  explicit BufferedSink(OutputStream& out) : out_(out) {}

  void write(std::string_view text) override {
    if (pending_.size() + text.size() < kSinkBlock) {
      pending_ += text;
      return;
    }
    flush();
    out_.write(text);
  }

  void finish() override { flush(); }

 private:
  void flush() {
    out_.write(pending_);
    pending_.clear();
  }

  OutputStream& out_;
  std::string pending_;
};

/// A sink that changes text on its way to another.
class Filter : public TextSink {
 public:
  explicit Filter(std::unique_ptr<TextSink> next) : next_(std::move(next)) {}

  void write(std::string_view text) final {
    if (!text.empty()) pass(text);
  }
  void finish() final {
    pass_end();
    next_->finish();
  }

 protected:
  virtual void pass(std::string_view text) = 0;
  /// Passes on what has been held back, and whatever must come last.
  virtual void pass_end() = 0;

  std::unique_ptr<TextSink> next_;
  std::vector<char> block_ = std::vector<char>(kSinkBlock);
};

class GzipSink : public Filter {
 public:
  explicit GzipSink(std::unique_ptr<TextSink> next) : Filter(std::move(next)) {
    isal_deflate_init(&stream_);
    stream_.gzip_flag = IGZIP_GZIP;
    stream_.level = 2;
    stream_.level_buf_size = ISAL_DEF_LVL2_DEFAULT;
    stream_.level_buf = workspace_.room(stream_.level_buf_size);
  }

 private:
  void pass(std::string_view text) override {
    stream_.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(text.data()));
    stream_.avail_in = text.size();
    while (stream_.avail_in > 0) compress_block();
  }

  void pass_end() override {
    stream_.next_in = nullptr;
    stream_.end_of_stream = 1;
    while (stream_.internal_state.state != ZSTATE_END) compress_block();
  }

  void compress_block() {
    stream_.next_out = reinterpret_cast<uint8_t*>(block_.data());
    stream_.avail_out = kSinkBlock;
    if (isal_deflate(&stream_) != COMP_OK) fail("gzip compression failed");
    next_->write({block_.data(), kSinkBlock - stream_.avail_out});
  }

  isal_zstream stream_{};
  Buffer<uint8_t> workspace_;
};

class ZstdSink : public Filter {
 public:
  explicit ZstdSink(std::unique_ptr<TextSink> next) : Filter(std::move(next)) {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, 1);
  }

 private:
  void pass(std::string_view text) override {
    ZSTD_inBuffer input{text.data(), text.size(), 0};
    while (input.pos < input.size) compress_block(input, ZSTD_e_continue);
  }

  void pass_end() override {
    ZSTD_inBuffer nothing{};
    bool holds_more = true;
    while (holds_more) holds_more = compress_block(nothing, ZSTD_e_end);
  }

  /// Returns whether the compressor holds more output.
  bool compress_block(ZSTD_inBuffer& input, ZSTD_EndDirective directive) {
    ZSTD_outBuffer output{block_.data(), kSinkBlock, 0};
    const size_t left = ZSTD_compressStream2(context_.get(), &output, &input, directive);
    if (ZSTD_isError(left) != 0) fail("zstd compression failed: {}", ZSTD_getErrorName(left));
    next_->write({block_.data(), output.pos});
    return left > 0;
  }

  std::unique_ptr<ZSTD_CCtx, size_t (*)(ZSTD_CCtx*)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

class EncodingSink : public Filter {
 public:
  EncodingSink(std::unique_ptr<TextSink> next, const std::string& encoding)
      : Filter(std::move(next)), encoding_(encoding), converter_(iconv_open(encoding.c_str(), "UTF-8")) {
    if (reinterpret_cast<intptr_t>(converter_) == -1) fail("cannot write the encoding {}", quote(encoding));
  }
  ~EncodingSink() override { iconv_close(converter_); }

 private:
  void pass(std::string_view text) override {
    char* in = const_cast<char*>(text.data());
    size_t in_left = text.size();
    while (in_left > 0) convert_block(&in, in_left);
  }

  /// An encoding with shift states goes back to its first.
  void pass_end() override {
    size_t nothing = 0;
    convert_block(nullptr, nothing);
  }

  void convert_block(char** in, size_t& in_left) {
    char* end = block_.data();
    size_t room = kSinkBlock;
    const bool has_stopped = iconv(converter_, in, &in_left, &end, &room) == static_cast<size_t>(-1);
    if (has_stopped && errno != E2BIG)
      fail("a file's or a check's name cannot be written in the encoding {}", encoding_);
    next_->write({block_.data(), end});
  }

  std::string encoding_;
  iconv_t converter_;
};

std::unique_ptr<TextSink> compressing_sink(std::unique_ptr<TextSink> next, Compression compression) {
  switch (compression) {
    case Compression::None:
      return next;
    case Compression::Gzip:
      return std::make_unique<GzipSink>(std::move(next));
    case Compression::Zstd:
      return std::make_unique<ZstdSink>(std::move(next));
  }
  unreachable();
}

}  // namespace

std::unique_ptr<TextSink> encoding_sink(std::unique_ptr<TextSink> next, const std::string& encoding) {
  return std::make_unique<EncodingSink>(std::move(next), encoding);
}

std::unique_ptr<TextSink> text_sink(OutputStream& out, Compression compression, const std::string& encoding) {
  std::unique_ptr<TextSink> sink = compressing_sink(std::make_unique<BufferedSink>(out), compression);
  if (!encoding.empty()) sink = encoding_sink(std::move(sink), encoding);
  return sink;
}

}  // namespace sluice

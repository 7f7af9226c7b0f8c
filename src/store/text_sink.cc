#include "store/text_sink.h"

#include <fcntl.h>
#include <iconv.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>

#include <vector>

#include "base/buffer.h"
#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

constexpr size_t kBlock = size_t{128} << 10;

class FileSink : public TextSink {
 public:
  explicit FileSink(const Descriptor& out) : out_(out) {}

  void write(std::string_view text) override {
    if (pending_.size() + text.size() < kBlock) {
      pending_ += text;
      return;
    }
    unsynced_ += pending_.size() + text.size();
    finish();
    out_.write(text);
    if (unsynced_ < (size_t{16} << 20)) return;
    // Starts the disk on what has been written, so that the final fsync has little left to wait for.
    sync_file_range(out_.fd(), 0, 0, SYNC_FILE_RANGE_WRITE);
    unsynced_ = 0;
  }

  void finish() override {
    out_.write(pending_);
    pending_.clear();
  }

 private:
  const Descriptor& out_;
  std::string pending_;
  size_t unsynced_ = 0;
};

/// A sink that changes text on its way to another.
class Filter : public TextSink {
 public:
  explicit Filter(std::unique_ptr<TextSink> next) : next_(std::move(next)) {}

  void write(std::string_view text) final {
    if (!text.empty()) pass(text, false);
  }
  void finish() final {
    pass({}, true);
    next_->finish();
  }

 protected:
  virtual void pass(std::string_view text, bool last) = 0;

  std::unique_ptr<TextSink> next_;
  std::vector<char> block_ = std::vector<char>(kBlock);
};

class GzipSink : public Filter {
 public:
  explicit GzipSink(std::unique_ptr<TextSink> next) : Filter(std::move(next)) {
    isal_deflate_init(&stream_);
    stream_.gzip_flag = IGZIP_GZIP;
    stream_.level = 2;
    stream_.level_buf = workspace_.room(stream_.level_buf_size = ISAL_DEF_LVL2_DEFAULT);
  }

 private:
  void pass(std::string_view text, bool last) override {
    stream_.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(text.data()));
    stream_.avail_in = text.size();
    stream_.end_of_stream = last ? 1 : 0;
    while (last ? stream_.internal_state.state != ZSTATE_END : stream_.avail_in > 0) {
      stream_.next_out = reinterpret_cast<uint8_t*>(block_.data());
      stream_.avail_out = kBlock;
      if (isal_deflate(&stream_) != COMP_OK) fail("gzip compression failed");
      next_->write({block_.data(), kBlock - stream_.avail_out});
    }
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
  void pass(std::string_view text, bool last) override {
    ZSTD_inBuffer input{text.data(), text.size(), 0};
    for (size_t left = 1; last ? left > 0 : input.pos < input.size;) {
      ZSTD_outBuffer output{block_.data(), kBlock, 0};
      left = ZSTD_compressStream2(context_.get(), &output, &input, last ? ZSTD_e_end : ZSTD_e_continue);
      if (ZSTD_isError(left) != 0) fail("zstd compression failed: {}", ZSTD_getErrorName(left));
      next_->write({block_.data(), output.pos});
    }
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
  void pass(std::string_view text, bool last) override {
    char* in = const_cast<char*>(text.data());
    size_t in_left = text.size();
    do {
      char* end = block_.data();
      size_t room = kBlock;
      if (iconv(converter_, last ? nullptr : &in, &in_left, &end, &room) == static_cast<size_t>(-1) && errno != E2BIG) {
        fail("a file's or a check's name cannot be written in the encoding {}", encoding_);
      }
      next_->write({block_.data(), end});
    } while (in_left > 0);
  }

  std::string encoding_;
  iconv_t converter_;
};

}  // namespace

std::unique_ptr<TextSink> encoding_sink(std::unique_ptr<TextSink> next, const std::string& encoding) {
  return std::make_unique<EncodingSink>(std::move(next), encoding);
}

std::unique_ptr<TextSink> text_sink(const Descriptor& out, Compression compression, const std::string& encoding) {
  std::unique_ptr<TextSink> sink = std::make_unique<FileSink>(out);
  if (compression == Compression::Gzip) sink = std::make_unique<GzipSink>(std::move(sink));
  if (compression == Compression::Zstd) sink = std::make_unique<ZstdSink>(std::move(sink));
  if (!encoding.empty()) sink = encoding_sink(std::move(sink), encoding);
  return sink;
}

}  // namespace sluice

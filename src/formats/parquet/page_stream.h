#pragma once

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <parquet/exception.h>

#include <string_view>
#include <utility>

#include "base/buffer.h"
#include "source/file.h"

namespace sluice {

[[noreturn]] inline void fail_damaged(const char* what) { throw parquet::ParquetException(what); }

/// Reads page after page into one buffer.
class PageStream : public arrow::io::InputStream {
 public:
  PageStream(Bytes& bytes, int64_t position) : bytes_(bytes), position_(position) {}

  arrow::Result<std::string_view> Peek(int64_t count) override { return load(count); }
  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t count) override {
    if (std::exchange(skip_next, false)) {
      position_ += count;
      return std::make_shared<arrow::Buffer>(std::string_view());
    }
    const std::string_view view = load(count);
    position_ += static_cast<int64_t>(view.size());
    return std::make_shared<arrow::Buffer>(view);
  }
  arrow::Result<int64_t> Read(int64_t count, void* out) override {
    const size_t got = load(count).copy(static_cast<char*>(out), count);
    position_ += static_cast<int64_t>(got);
    return got;
  }
  [[nodiscard]] arrow::Result<int64_t> Tell() const override { return position_; }
  arrow::Status Close() override { return arrow::Status::OK(); }
  [[nodiscard]] bool closed() const override { return false; }

  /// The page reader steps over a page by reading it. This makes that read free.
  bool skip_next = false;

 private:
  std::string_view load(int64_t count) {
    if (count < 0 || position_ < 0) fail_damaged("a page's offset is out of range");
    if (position_ < start_ || position_ + count > start_ + size_) {
      start_ = position_;
      size_ = static_cast<int64_t>(bytes_.read_at(start_, buffer_.room(count), count));
    }
    return std::string_view(buffer_.data(), size_).substr(position_ - start_, count);
  }

  Bytes& bytes_;
  int64_t position_;
  Buffer<char> buffer_;
  int64_t start_ = 0;
  int64_t size_ = 0;
};

}  // namespace sluice

// Decompression and conversion to UTF-8, behind the same random-access interface as a plain file.
#include <iconv.h>
#include <isa-l/igzip_lib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>
#include <deque>
#include <exception>
#include <mutex>

#include "base/buffer.h"
#include "base/fail.h"
#include "base/text.h"
#include "store/file.h"

namespace sluice {
namespace {

constexpr size_t kChunk = size_t{128} << 10;

/// Bytes that can only be made in order. It keeps those that have been made and not yet released.
class Decoded : public Bytes {
 public:
  Decoded(const File& file, std::unique_ptr<Bytes> input) : file_(file), input_(std::move(input)) {}

  size_t read_at(uint64_t offset, char* out, size_t size) final {
    size_t done = 0;
    while (done < size) {
      const uint64_t at = offset + done;
      const std::shared_ptr<const Chunk> chunk = chunk_at(at / kChunk);
      if (!chunk || chunk->size <= at % kChunk) break;
      const size_t count = std::min(size - done, chunk->size - at % kChunk);
      std::memcpy(out + done, chunk->bytes + at % kChunk, count);
      done += count;
    }
    return done;
  }

  void release_before(uint64_t offset) final { released_ = offset / kChunk; }

 protected:
  /// Makes some bytes, at most `size`; 0 only at the end.
  virtual size_t decode(char* out, size_t size) = 0;

  /// Reads more input after what `pending_` still holds. False at its end.
  bool refill() {
    char* start = buffer_.room(2 * kChunk);
    const size_t kept = pending_.size();
    if (kept > 0) std::memmove(start, pending_.data(), kept);
    const size_t got = input_->read_at(consumed_, start + kept, kChunk);
    consumed_ += got;
    input_->release_before(consumed_);
    pending_ = {start, kept + got};
    return got > 0;
  }

  /// Reads more input if `pending_` holds none. False if there is no more.
  bool ensure_input() {
    if (!pending_.empty()) return true;
    return refill();
  }

  [[noreturn]] void fail_broken(std::string_view compression, std::string_view cause) const {
    fail("{}: the {} data is {}, at byte {}", file_.name, compression, cause, consumed_ - pending_.size());
  }

  const File& file_;
  std::string_view pending_;

 private:
  struct Chunk {
    size_t size;
    char bytes[kChunk];
  };

  /// Null past the end, and for a chunk that has been released.
  std::shared_ptr<const Chunk> chunk_at(uint64_t index) {
    const std::scoped_lock lock(mutex_);
    while (index >= first_ + chunks_.size() && !ended_) {
      chunks_.push_back(decode_chunk());
      drop_released_chunks();
    }
    const bool is_kept = index >= first_ && index < first_ + chunks_.size();
    return is_kept ? chunks_[index - first_] : nullptr;
  }

  /// A decoder cannot go on after a failure, so each reader that comes later gets the same one.
  std::shared_ptr<const Chunk> decode_chunk() {
    if (failure_) std::rethrow_exception(failure_);
    const std::shared_ptr<Chunk> chunk = std::make_shared_for_overwrite<Chunk>();
    chunk->size = 0;
    try {
      while (chunk->size < kChunk && !ended_) {
        const size_t made = decode(chunk->bytes + chunk->size, kChunk - chunk->size);
        chunk->size += made;
        ended_ = made == 0;
      }
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
    return chunk;
  }

  void drop_released_chunks() {
    while (!chunks_.empty() && first_ < released_) {
      chunks_.pop_front();
      ++first_;
    }
  }

  std::unique_ptr<Bytes> input_;
  Buffer<char> buffer_;
  uint64_t consumed_ = 0;
  std::mutex mutex_;
  std::deque<std::shared_ptr<const Chunk>> chunks_;
  uint64_t first_ = 0;
  std::atomic<uint64_t> released_ = 0;
  bool ended_ = false;
  std::exception_ptr failure_;
};

class Gunzipped : public Decoded {
 public:
  using Decoded::Decoded;

 private:
  size_t decode(char* out, size_t size) override {
    for (;;) {
      const bool more = ensure_input();
      if (between_members_) {
        if (!more) return 0;
        isal_inflate_init(&state_);
        state_.crc_flag = ISAL_GZIP;
      }
      state_.next_in = reinterpret_cast<uint8_t*>(const_cast<char*>(pending_.data()));
      state_.avail_in = pending_.size();
      state_.next_out = reinterpret_cast<uint8_t*>(out);
      state_.avail_out = size;
      if (isal_inflate(&state_) != ISAL_DECOMP_OK) fail_broken("gzip", "damaged");
      pending_.remove_prefix(pending_.size() - state_.avail_in);
      between_members_ = state_.block_state == ISAL_BLOCK_FINISH;
      if (state_.avail_out < size) return size - state_.avail_out;
      if (!more && !between_members_) fail_broken("gzip", "cut off");
    }
  }

  inflate_state state_{};
  bool between_members_ = true;
};

class Unzstd : public Decoded {
 public:
  Unzstd(const File& file, std::unique_ptr<Bytes> input) : Decoded(file, std::move(input)) {
    if (!context_) throw std::bad_alloc();
  }

 private:
  [[noreturn]] void fail_with(size_t status) const {
    const ZSTD_ErrorCode code = ZSTD_getErrorCode(status);
    if (code == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (code == ZSTD_error_frameParameter_windowTooLarge)
      fail_broken("zstd", "written with `--long` for more memory than the limit of 128 MiB");
    fail_broken("zstd", format("damaged ({})", ZSTD_getErrorName(status)));
  }

  size_t decode(char* out, size_t size) override {
    for (;;) {
      const bool more = ensure_input();
      if (!more && between_frames_) return 0;
      ZSTD_inBuffer input{pending_.data(), pending_.size(), 0};
      ZSTD_outBuffer output{out, size, 0};
      const size_t status = ZSTD_decompressStream(context_.get(), &output, &input);
      if (ZSTD_isError(status) != 0) fail_with(status);
      pending_.remove_prefix(input.pos);
      between_frames_ = status == 0;
      if (output.pos > 0) return output.pos;
      if (!more && !between_frames_) fail_broken("zstd", "cut off");
    }
  }

  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
  bool between_frames_ = true;
};

class Converted : public Decoded {
 public:
  Converted(const File& file, std::unique_ptr<Bytes> input, const std::string& encoding)
      : Decoded(file, std::move(input)), encoding_(encoding), converter_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<intptr_t>(converter_) != -1) return;
    if (errno == ENOMEM) throw std::bad_alloc();
    fail("{}: unknown encoding {}", file.name, quote(encoding));
  }
  ~Converted() override { iconv_close(converter_); }

 private:
  size_t decode(char* out, size_t size) override {
    while (ready_.empty()) {
      refill();
      if (pending_.empty()) return 0;
      char* in = const_cast<char*>(pending_.data());
      size_t in_left = pending_.size();
      size_t out_left = 16 * in_left;
      char* end = converted_.room(out_left);
      const bool stopped = iconv(converter_, &in, &in_left, &end, &out_left) == static_cast<size_t>(-1);
      // The rest of a character that the input ends within comes with the next refill, if anything does.
      const bool awaits_rest = errno == EINVAL && in_left < pending_.size();
      const bool invalid = stopped && !awaits_rest;
      ready_ = {converted_.data(), end};
      line_ += std::ranges::count(ready_, '\n');
      if (invalid) fail("{}, line {}: the text is not in the encoding {}", file_.name, line_, encoding_);
      pending_ = {in, in_left};
    }
    const size_t copied = ready_.copy(out, size);
    ready_.remove_prefix(copied);
    return copied;
  }

  std::string encoding_;
  iconv_t converter_;
  Buffer<char> converted_;
  std::string_view ready_;
  uint64_t line_ = 1;
};

}  // namespace

Compression compression_by_name(std::string_view path) {
  const std::string name = lower(path);
  if (name.ends_with(".gz") || name.ends_with(".gzip")) return Compression::Gzip;
  return name.ends_with(".zst") || name.ends_with(".zstd") ? Compression::Zstd : Compression::None;
}

std::string_view without_compression(std::string_view path) {
  return compression_by_name(path) == Compression::None ? path : path.substr(0, path.rfind('.'));
}

Compression compression_of(Bytes& stored) {
  char bytes[4];
  const std::string_view start(bytes, stored.read_at(0, bytes, sizeof bytes));
  if (start.starts_with("\x1f\x8b")) return Compression::Gzip;
  return start == "\x28\xb5\x2f\xfd" ? Compression::Zstd : Compression::None;
}

std::unique_ptr<Bytes> open_text(const File& file, const std::string& encoding) {
  std::unique_ptr<Bytes> bytes = file.open();
  const Compression compression = compression_of(*bytes);
  if (compression == Compression::Gzip) bytes = std::make_unique<Gunzipped>(file, std::move(bytes));
  if (compression == Compression::Zstd) bytes = std::make_unique<Unzstd>(file, std::move(bytes));
  if (!encoding.empty()) bytes = std::make_unique<Converted>(file, std::move(bytes), encoding);
  return bytes;
}

}  // namespace sluice

// Objects in S3, through Arrow's file system.
#include <arrow/buffer.h>
#include <arrow/filesystem/s3fs.h>
#include <arrow/util/future.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <list>
#include <mutex>

#include "base/text.h"
#include "formats/arrow_io.h"
#include "formats/entry_points.h"

namespace sluice {
namespace {

constexpr std::string_view kScheme = "s3://";

/// Arrow's messages repeat the key, which may hold a masked value.
template <typename T>
T unwrap_s3(arrow::Result<T> result, const std::string& name) {
  if (result.ok()) return std::move(result).ValueUnsafe();
  const std::string& message = result.status().message();
  const size_t cause = message.find("AWS Error");
  fail("cannot read {}: {}", name,
       cause != std::string::npos                   ? message.substr(cause)
       : name.find("<masked>") == std::string::npos ? message
                                                    : "the request failed");
}

/// A request takes tens of milliseconds however small it is, so this reads in chunks, and ahead of a steady reader.
class ObjectBytes : public Bytes {
 public:
  ObjectBytes(const File& file, std::shared_ptr<arrow::io::RandomAccessFile> object)
      : file_(file), object_(std::move(object)) {}
  ~ObjectBytes() override {
    for (const Chunk& chunk : chunks_) chunk.second.Wait();
  }

  size_t read_at(uint64_t offset, char* out, size_t size) override {
    size = std::min<uint64_t>(size, file_.size - std::min(offset, file_.size));
    for (size_t done = 0; done < size;) {
      const uint64_t at = offset + done;
      const auto bytes = unwrap_s3(request(at / kChunk).result(), file_.name);
      if (static_cast<uint64_t>(bytes->size()) <= at % kChunk) fail("{} changed while it was being read", file_.name);
      const size_t count = std::min<size_t>(size - done, bytes->size() - at % kChunk);
      std::memcpy(out + done, bytes->data() + at % kChunk, count);
      done += count;
    }
    return size;
  }

 private:
  using Pending = arrow::Future<std::shared_ptr<arrow::Buffer>>;
  using Chunk = std::pair<uint64_t, Pending>;
  static constexpr uint64_t kChunk = 2 << 20;
  static constexpr size_t kKept = 24;
  static constexpr uint64_t kAhead = 6;

  Pending request(uint64_t index) {
    const std::scoped_lock lock(mutex_);
    const auto find = [&](uint64_t wanted) { return std::ranges::find(chunks_, wanted, &Chunk::first); };
    const bool steady = find(index - 1) != chunks_.end();
    for (uint64_t next = std::min(index + (steady ? kAhead : 0), (file_.size - 1) / kChunk) + 1; next-- > index;) {
      if (const auto known = find(next); known != chunks_.end()) {
        chunks_.splice(chunks_.begin(), chunks_, known);
      } else {
        const uint64_t start = next * kChunk;
        chunks_.emplace_front(next,
                              object_->ReadAsync(static_cast<int64_t>(start),
                                                 static_cast<int64_t>(std::min(kChunk, file_.size - start)), true));
      }
    }
    while (chunks_.size() > kKept) chunks_.pop_back();
    return chunks_.front().second;
  }

  const File& file_;
  std::shared_ptr<arrow::io::RandomAccessFile> object_;
  std::mutex mutex_;
  std::list<Chunk> chunks_;  // The most recently used first.
};

class Object : public File {
 public:
  Object(std::shared_ptr<arrow::fs::S3FileSystem> bucket, arrow::fs::FileInfo info)
      : bucket_(std::move(bucket)), info_(std::move(info)) {
    size = info_.size();
  }

  [[nodiscard]] std::unique_ptr<Bytes> open() const override {
    return std::make_unique<ObjectBytes>(*this, unwrap_s3(bucket_->OpenInputFile(info_), name));
  }

  void require_unchanged() const override {
    // A listing gives milliseconds, but a HEAD request only seconds.
    const auto second = [](const arrow::fs::FileInfo& info) {
      return std::chrono::floor<std::chrono::seconds>(info.mtime());
    };
    const auto now = unwrap_s3(bucket_->GetFileInfo(info_.path()), name);
    if (now.size() != info_.size() || second(now) != second(info_)) fail("{} changed while it was being read", name);
  }

 private:
  std::shared_ptr<arrow::fs::S3FileSystem> bucket_;
  arrow::fs::FileInfo info_;
};

std::shared_ptr<arrow::fs::S3FileSystem> connect(std::string uri, const std::string& shown) {
  check(arrow::fs::EnsureS3Initialized());
  // With no region, Arrow would ask Amazon for the bucket's, even if the endpoint is another's.
  for (const char* variable : {"AWS_REGION", "AWS_DEFAULT_REGION"}) {
    const char* region = std::getenv(variable);
    if (region != nullptr && uri.find("region=") == std::string::npos)
      uri += format("{}region={}", uri.find('?') == std::string::npos ? '?' : '&', region);
  }
  auto options = arrow::fs::S3Options::FromUri(uri);
  if (!options.ok()) fail("cannot read {}: {}", shown, hide_passwords(options.status().message()));
  auto bucket = arrow::fs::S3FileSystem::Make(*options);
  // Only now do all of Arrow's statics exist, which must still be alive when this runs.
  [[maybe_unused]] static const int registered = std::atexit([] { std::ignore = arrow::fs::EnsureS3Finalized(); });
  return unwrap_s3(std::move(bucket), shown);
}

}  // namespace

std::vector<std::shared_ptr<File>> list_objects(const std::string& url, const std::string& query,
                                                const std::string& shown) {
  return guarded("cannot read " + shown, [&] {
    const size_t bucket_end = std::min(url.find('/', kScheme.size()), url.size());
    const size_t credentials_end = url.rfind('@', bucket_end);
    const std::string prefix =
        url.substr(0, credentials_end != std::string::npos ? credentials_end + 1 : kScheme.size());
    const auto bucket = connect(url.substr(0, bucket_end) + query, shown);
    arrow::fs::FileSelector selector;
    selector.base_dir = url.substr(prefix.size(), url.find_last_not_of('/') + 1 - prefix.size());
    selector.recursive = selector.allow_not_found = true;
    std::vector<arrow::fs::FileInfo> found = {unwrap_s3(bucket->GetFileInfo(selector.base_dir), shown)};
    if (!found[0].IsFile() || url.ends_with('/')) found = unwrap_s3(bucket->GetFileInfo(selector), shown);
    std::vector<std::shared_ptr<File>> files;
    for (const arrow::fs::FileInfo& info : found) {
      if (info.IsFile()) files.emplace_back(std::make_shared<Object>(bucket, info))->path = prefix + info.path();
    }
    return files;
  });
}

}  // namespace sluice

#include "store/file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <optional>

#include "base/buffer.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/os/descriptor.h"
#include "base/os/file_status.h"

namespace sluice {
namespace {

[[noreturn]] void fail_changed(const File& file) { fail("{} changed while it was being read", file.name); }

/// A writer can put the time of modification back, as `cp -p` does, but not the time of change.
std::string fingerprint_of(const os::FileStatus& file) {
  return format("{} {} {} {}.{:09} {}.{:09}", file.id.device, file.id.inode, file.size, file.modified.seconds,
                file.modified.nanoseconds, file.changed.seconds, file.changed.nanoseconds);
}

class StoredBytes : public Bytes {
 public:
  StoredBytes(const File& file, std::shared_ptr<const Descriptor> descriptor)
      : file_(file), descriptor_(std::move(descriptor)) {}

  size_t read_at(uint64_t offset, char* out, size_t size) override {
    size = std::min<uint64_t>(size, file_.size - std::min(offset, file_.size));
    if (descriptor_->read_at(offset, out, size) < size) fail_changed(file_);
    return size;
  }

 private:
  const File& file_;
  std::shared_ptr<const Descriptor> descriptor_;
};

class LocalFile : public File {
 public:
  explicit LocalFile(const os::FileStatus& found) {
    size = found.size;
    fingerprint = fingerprint_of(found);
  }

  [[nodiscard]] std::unique_ptr<Bytes> open() const override {
    // If a pipe has taken the file's place, this must not wait for a writer.
    auto descriptor = std::make_shared<Descriptor>(path, O_RDONLY | O_NONBLOCK, name);
    require_same(os::status_of_open(descriptor->fd()));
    return std::make_unique<StoredBytes>(*this, std::move(descriptor));
  }

  void require_unchanged() const override { require_same(os::status_of(path)); }

 private:
  void require_same(const std::optional<os::FileStatus>& now) const {
    if (!now || fingerprint_of(*now) != fingerprint) fail_changed(*this);
  }
};

class SpooledFile : public File {
 public:
  explicit SpooledFile(Descriptor spool) : spool_(std::make_shared<Descriptor>(std::move(spool))) {}

  [[nodiscard]] std::unique_ptr<Bytes> open() const override { return std::make_unique<StoredBytes>(*this, spool_); }
  void require_unchanged() const override {}

 private:
  std::shared_ptr<const Descriptor> spool_;
};

std::shared_ptr<File> spool_stream(const Descriptor& stream) {
  constexpr size_t kBlock = size_t{256} << 10;
  Descriptor spool = Descriptor::temporary();
  Buffer<char> block;
  uint64_t size = 0;
  for (;;) {
    const size_t got = stream.read(block.room(kBlock), kBlock);
    if (got == 0) break;
    spool.write({block.data(), got});
    size += got;
  }
  return spooled_file(std::move(spool), size, "");
}

std::shared_ptr<File> file_at(const std::string& path, const std::string& name) {
  if (path == "-") return spool_stream(Descriptor(dup(STDIN_FILENO), name));
  const std::optional<os::FileStatus> found = os::status_of(path);
  if (!found) fail_errno("cannot open " + name);
  if (found->kind == os::FileStatus::Kind::Pipe) return spool_stream(Descriptor(path, O_RDONLY, name));
  return std::make_shared<LocalFile>(*found);
}

}  // namespace

std::shared_ptr<File> spooled_file(Descriptor spool, uint64_t size, const std::string& name) {
  auto file = std::make_shared<SpooledFile>(std::move(spool));
  file->name = name;
  file->size = size;
  return file;
}

std::shared_ptr<File> local_file(const std::string& path, const std::string& name) {
  std::shared_ptr<File> file = file_at(path, name);
  file->path = path;
  file->name = name;
  file->relative = path.substr(path.rfind('/') + 1);
  return file;
}

void fail_not_utf8(const File& file, uint64_t line) {
  fail("{}, line {}: the text is not UTF-8; name its encoding, as in `encoding: windows-1252` or `encoding: utf-16`",
       file.name, line);
}

void fail_record_too_long(const File& file, uint64_t line) {
  fail("{}, at or soon after line {}: a record is longer than the limit of {} MiB, or a quote is never closed",
       file.name, line, kMaxRecordBytes >> 20);
}

}  // namespace sluice

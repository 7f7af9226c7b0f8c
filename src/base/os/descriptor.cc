#include "base/os/descriptor.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/fail.h"
#include "base/text.h"

namespace sluice {

Descriptor::Descriptor(const std::string& path, int flags, std::string name)
    : fd_(open(path.c_str(), flags | O_CLOEXEC, 0666)), name_(std::move(name)) {
  if (fd_ < 0) fail_errno("cannot open " + name_);
}

Descriptor Descriptor::temporary() {
  const char* setting = std::getenv("TMPDIR");
  const std::string folder = setting != nullptr && *setting != 0 ? setting : "/tmp";
  std::string name = format("a temporary file in {} (set TMPDIR to use another folder)", folder);
  std::string path = folder + "/sluice-XXXXXX";
  const int fd = mkostemp(path.data(), O_CLOEXEC);
  if (fd < 0) fail_errno("cannot create " + name);
  unlink(path.c_str());
  return {fd, std::move(name)};
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

size_t Descriptor::read_at(uint64_t offset, char* out, size_t size) const {
  size_t done = 0;
  while (done < size) {
    const ssize_t got = TEMP_FAILURE_RETRY(pread(fd_, out + done, size - done, static_cast<off_t>(offset + done)));
    if (got < 0) fail_errno("cannot read " + name_);
    if (got == 0) break;
    done += got;
  }
  return done;
}

size_t Descriptor::read(char* out, size_t size) const {
  const ssize_t got = TEMP_FAILURE_RETRY(::read(fd_, out, size));
  if (got < 0) fail_errno("cannot read " + name_);
  return got;
}

void Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(fd_, bytes.data(), bytes.size()));
    if (written < 0) fail_errno("cannot write " + name_);
    bytes.remove_prefix(written);
  }
}

std::string read_small_file(const std::string& path, size_t limit) {
  const Descriptor file(path, O_RDONLY, hide_passwords(path));
  std::string text;
  char block[16384];
  while (const size_t got = file.read(block, sizeof block)) {
    text.append(block, got);
    if (text.size() > limit) fail("{} is larger than the limit of {} MiB", path, limit >> 20);
  }
  return text;
}

}  // namespace sluice

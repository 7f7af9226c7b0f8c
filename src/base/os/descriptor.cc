#include "base/os/descriptor.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/fail.h"
#include "base/os/file_system.h"
#include "base/os/temporary_folder.h"
#include "base/text.h"

namespace sluice {

Descriptor::Descriptor(const std::string& path, int flags, std::string name) : fd_(-1), name_(std::move(name)) {
  const os::Opened file = os::file_system().open(path, flags);
  if (file.problem) fail("cannot open {}: {}", name_, file.problem.message());
  fd_ = file.fd;
}

Descriptor Descriptor::temporary() {
  const std::string folder = os::temporary_folder();
  std::string name = format("a temporary file in {} (set TMPDIR to use another folder)", folder);
  const os::Opened file = os::file_system().create_temporary(folder);
  if (file.problem) fail("cannot create {}: {}", name, file.problem.message());
  return {file.fd, std::move(name)};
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
  if (bytes.empty()) return;
  const std::error_code problem = os::file_system().write(fd_, bytes);
  if (problem) fail("cannot write {}: {}", name_, problem.message());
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

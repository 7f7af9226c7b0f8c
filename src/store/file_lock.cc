#include "store/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>

#include "base/fail.h"

namespace sluice {

FileLock::FileLock(const Descriptor& file) {
  // A flock belongs to the open file, and a mapping keeps that open as a descriptor would.
  void* mapping = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE, file.fd(), 0);
  if (mapping != MAP_FAILED) {
    madvise(mapping, 1, MADV_DONTFORK);
    keeps_file_open_.reset(mapping, [](void* address) { munmap(address, 1); });
    return;
  }
  const int copy = fcntl(file.fd(), F_DUPFD_CLOEXEC, 0);
  if (copy < 0) fail_errno("cannot lock an output");
  keeps_file_open_ = std::make_shared<Descriptor>(copy, "");
}

std::optional<FileLock> FileLock::take(const Descriptor& file) {
  // Any other failure means a file system without locks, which must still be able to take outputs.
  if (flock(file.fd(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return std::nullopt;
  return FileLock(file);
}

std::optional<FileLock> FileLock::take(const Descriptor& file, const std::filesystem::path& path) {
  std::optional<FileLock> lock = take(file);
  struct stat opened{};
  struct stat named{};
  if (fstat(file.fd(), &opened) != 0 || lstat(path.c_str(), &named) != 0) return std::nullopt;
  if (opened.st_dev != named.st_dev || opened.st_ino != named.st_ino) return std::nullopt;
  return lock;
}

std::optional<Descriptor> open_if_abandoned(const std::filesystem::path& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC), "");
  if (flock(file.fd(), LOCK_SH | LOCK_NB) != 0) return std::nullopt;
  return file;
}

}  // namespace sluice

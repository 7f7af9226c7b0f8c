#include "store/local/file_lock.h"

#include <fcntl.h>

#include "base/fail.h"
#include "base/os/file_status.h"
#include "base/os/file_system.h"
#include "base/os/pages.h"

namespace sluice {

using Lock = os::FileSystem::Lock;

// A lock belongs to the open file, and so lasts as long as anything keeps that open.
FileLock::FileLock(const Descriptor& file) : keeps_file_open_(os::keep_open(file.fd())) {
  if (keeps_file_open_) return;
  const int copy = fcntl(file.fd(), F_DUPFD_CLOEXEC, 0);
  if (copy < 0) fail_errno("cannot lock an output");
  keeps_file_open_ = std::make_shared<Descriptor>(copy, "");
}

std::optional<FileLock> FileLock::take(const Descriptor& file) {
  const std::error_code problem = os::file_system().try_lock(file.fd(), Lock::Exclusive);
  // Any other problem means a file system without locks, which must still be able to take outputs.
  if (problem == std::errc::operation_would_block) return std::nullopt;
  return FileLock(file);
}

std::optional<FileLock> FileLock::take(const Descriptor& file, const std::filesystem::path& path) {
  std::optional<FileLock> lock = take(file);
  const std::optional<os::FileStatus> opened = os::status_of_open(file.fd());
  const std::optional<os::FileStatus> named = os::own_status_of(path);
  const bool is_still_there = opened && named && opened->id == named->id;
  if (!is_still_there) return std::nullopt;
  return lock;
}

std::optional<Descriptor> open_if_abandoned(const std::filesystem::path& path) {
  const os::Opened opened = os::file_system().open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  if (opened.problem) return std::nullopt;
  Descriptor file(opened.fd, "");
  const std::error_code problem = os::file_system().try_lock(file.fd(), Lock::Shared);
  if (problem) return std::nullopt;
  return file;
}

}  // namespace sluice

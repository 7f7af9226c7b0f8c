#include "base/os/file_system.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace sluice::os {
namespace {

namespace fs = std::filesystem;

// The umask narrows these.
constexpr mode_t kNewFileMode = 0666;
constexpr mode_t kNewFolderMode = 0777;

std::atomic<FileSystem*>& current() {
  // Never destroyed, since another thread may be in a run while the process exits.
  static std::atomic<FileSystem*> file_system = new FileSystem();
  return file_system;
}

/// For a call that returns a negative number, and sets errno, when it fails.
std::error_code problem_of(ssize_t returned) {
  if (returned >= 0) return {};
  return {errno, std::generic_category()};
}

Opened opened(int fd) { return {fd, problem_of(fd)}; }

}  // namespace

Opened FileSystem::open(const Path& path, int flags) {
  return opened(::open(path.c_str(), flags | O_CLOEXEC, kNewFileMode));
}

Opened FileSystem::create_unnamed(const Path& folder) {
  return opened(::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, kNewFileMode));
}

Opened FileSystem::create_temporary(const Path& folder) {
  std::string path = folder / "sluice-XXXXXX";
  const Opened file = opened(mkostemp(path.data(), O_CLOEXEC));
  if (!file.problem) unlink(path.c_str());
  return file;
}

std::error_code FileSystem::write(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(fd, bytes.data(), bytes.size()));
    if (written < 0) return problem_of(written);
    bytes.remove_prefix(written);
  }
  return {};
}

std::error_code FileSystem::reserve(int fd, uint64_t size) {
  return {posix_fallocate(fd, 0, static_cast<off_t>(size)), std::generic_category()};
}

std::error_code FileSystem::resize(const Path& path, uint64_t size) {
  return problem_of(truncate(path.c_str(), static_cast<off_t>(size)));
}

void FileSystem::start_sync(int fd) { sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE); }

std::error_code FileSystem::sync(int fd) { return problem_of(fsync(fd)); }

std::error_code FileSystem::sync_tree(int fd) { return problem_of(syncfs(fd)); }

std::error_code FileSystem::give_name(int unnamed_fd, const Path& path) {
  const std::string unnamed = "/proc/self/fd/" + std::to_string(unnamed_fd);
  return problem_of(linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW));
}

std::error_code FileSystem::link(const Path& existing, const Path& second_name) {
  return problem_of(::link(existing.c_str(), second_name.c_str()));
}

std::error_code FileSystem::rename(const Path& from, const Path& to) {
  return problem_of(::rename(from.c_str(), to.c_str()));
}

std::error_code FileSystem::rename_to_new(const Path& from, const Path& to) {
  return problem_of(renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE));
}

std::error_code FileSystem::exchange(const Path& one, const Path& other) {
  return problem_of(renameat2(AT_FDCWD, one.c_str(), AT_FDCWD, other.c_str(), RENAME_EXCHANGE));
}

std::error_code FileSystem::create_folder(const Path& path) { return problem_of(mkdir(path.c_str(), kNewFolderMode)); }

std::error_code FileSystem::create_folders(const Path& path) {
  std::error_code problem;
  fs::create_directories(path, problem);
  return problem;
}

std::error_code FileSystem::remove_file(const Path& path) { return problem_of(unlink(path.c_str())); }

std::error_code FileSystem::remove_tree(const Path& path) {
  std::error_code problem;
  fs::remove_all(path, problem);
  return problem;
}

std::error_code FileSystem::set_owner(int fd, uid_t owner, gid_t group) { return problem_of(fchown(fd, owner, group)); }

std::error_code FileSystem::set_mode(int fd, mode_t mode) { return problem_of(fchmod(fd, mode)); }

std::error_code FileSystem::unprotect(const Path& folder) {
  std::error_code problem;
  fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add | fs::perm_options::nofollow, problem);
  return problem;
}

std::error_code FileSystem::try_lock(int fd, Lock lock) {
  const int kind = lock == Lock::Shared ? LOCK_SH : LOCK_EX;
  return problem_of(flock(fd, kind | LOCK_NB));
}

FileSystem& file_system() { return *current(); }

ReplacedFileSystem::ReplacedFileSystem(FileSystem& replacement) : before_(current().exchange(&replacement)) {}

ReplacedFileSystem::~ReplacedFileSystem() { current() = before_; }

}  // namespace sluice::os

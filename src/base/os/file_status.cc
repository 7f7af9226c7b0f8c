#include "base/os/file_status.h"

#include <sys/stat.h>

namespace sluice::os {
namespace {

FileStatus::Kind kind_of(mode_t mode) {
  if (S_ISREG(mode)) return FileStatus::Kind::File;
  if (S_ISDIR(mode)) return FileStatus::Kind::Folder;
  if (S_ISFIFO(mode)) return FileStatus::Kind::Pipe;
  return FileStatus::Kind::Other;
}

FileStatus status_from(const struct stat& facts) {
  return {.kind = kind_of(facts.st_mode),
          .id = {facts.st_dev, facts.st_ino},
          .size = static_cast<uint64_t>(facts.st_size),
          .modified = {facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec},
          .changed = {facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec},
          .mode = facts.st_mode & ALLPERMS,
          .owner = facts.st_uid,
          .group = facts.st_gid};
}

}  // namespace

std::optional<FileStatus> status_of(const std::filesystem::path& path) {
  struct stat facts{};
  if (stat(path.c_str(), &facts) != 0) return std::nullopt;
  return status_from(facts);
}

std::optional<FileStatus> own_status_of(const std::filesystem::path& path) {
  struct stat facts{};
  if (lstat(path.c_str(), &facts) != 0) return std::nullopt;
  return status_from(facts);
}

std::optional<FileStatus> status_of_open(int fd) {
  struct stat facts{};
  if (fstat(fd, &facts) != 0) return std::nullopt;
  return status_from(facts);
}

std::filesystem::path standard_input_path() {
  std::error_code ignored;
  return std::filesystem::read_symlink("/proc/self/fd/0", ignored);
}

}  // namespace sluice::os

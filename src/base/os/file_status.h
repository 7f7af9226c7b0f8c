#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <optional>

namespace sluice::os {

/// The same for every name of one file.
struct FileId {
  uint64_t device = 0;
  uint64_t inode = 0;

  auto operator<=>(const FileId&) const = default;
};

struct FileTime {
  int64_t seconds = 0;
  int64_t nanoseconds = 0;

  bool operator==(const FileTime&) const = default;
};

struct FileStatus {
  enum class Kind { File, Folder, Pipe, Other };

  Kind kind = Kind::Other;
  FileId id;
  uint64_t size = 0;
  FileTime modified;
  /// Of the last change of any kind. A writer can put `modified` back, but not this.
  FileTime changed;
  /// Only the permissions.
  mode_t mode = 0;
  uid_t owner = 0;
  gid_t group = 0;
};

// If these give nothing, errno says why.

/// Of what a link leads to.
std::optional<FileStatus> status_of(const std::filesystem::path& path);
/// Of a link itself.
std::optional<FileStatus> own_status_of(const std::filesystem::path& path);
std::optional<FileStatus> status_of_open(int fd);

/// The file that standard input reads. Empty if the system does not tell.
std::filesystem::path standard_input_path();

}  // namespace sluice::os

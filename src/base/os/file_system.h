// Every call that changes the file system, or locks a file in it. A test puts its own FileSystem in the place of the
// real one, to fail a call or to end the process there.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <string_view>
#include <system_error>

namespace sluice::os {

struct Opened {
  /// The caller must close it. Negative if there is a `problem`.
  int fd = -1;
  std::error_code problem;
};

/// The real file system. Each call returns what went wrong, if anything did. Any thread may call it.
class FileSystem {
 public:
  using Path = std::filesystem::path;
  enum class Lock { Shared, Exclusive };

  virtual ~FileSystem() = default;

  /// With the flags of open(2). No child process inherits the file.
  virtual Opened open(const Path& path, int flags);
  /// A file with no name, until give_name(). `operation_not_supported` if this file system has no such files.
  virtual Opened create_unnamed(const Path& folder);
  /// A file that only this user can read, and that never has a name again.
  virtual Opened create_temporary(const Path& folder);

  /// All of `bytes`, or as many as went before a problem.
  virtual std::error_code write(int fd, std::string_view bytes);
  /// Sets blocks of the disk aside for so many bytes.
  virtual std::error_code reserve(int fd, uint64_t size);
  virtual std::error_code resize(const Path& path, uint64_t size);

  /// Starts the disk on what has been written, and does not wait.
  virtual void start_sync(int fd);
  /// Waits until the file, or the folder's own entries, are on the disk.
  virtual std::error_code sync(int fd);
  /// The same for a folder and all that lies below it.
  virtual std::error_code sync_tree(int fd);

  virtual std::error_code give_name(int unnamed_fd, const Path& path);
  virtual std::error_code link(const Path& existing, const Path& second_name);
  /// Replaces a file or an empty folder at `to`.
  virtual std::error_code rename(const Path& from, const Path& to);
  /// Never replaces. `invalid_argument` if this file system cannot promise that.
  virtual std::error_code rename_to_new(const Path& from, const Path& to);
  /// Each takes the other's name, in one step.
  virtual std::error_code exchange(const Path& one, const Path& other);

  /// `file_exists` if anything is there.
  virtual std::error_code create_folder(const Path& path);
  /// The folder and those above it, as far as they are not there yet.
  virtual std::error_code create_folders(const Path& path);
  virtual std::error_code remove_file(const Path& path);
  /// A file, or a folder with all that it holds. Nothing need be there.
  virtual std::error_code remove_tree(const Path& path);

  /// An id of -1 stays as it is.
  virtual std::error_code set_owner(int fd, uid_t owner, gid_t group);
  virtual std::error_code set_mode(int fd, mode_t mode);
  /// Lets the owner list, enter and change a folder. A link is not followed.
  virtual std::error_code unprotect(const Path& folder);

  /// Lasts until the file is closed. `operation_would_block` if another has it locked.
  virtual std::error_code try_lock(int fd, Lock lock);
};

FileSystem& file_system();

/// For tests. While this lasts, file_system() is `replacement` on every thread.
class ReplacedFileSystem {
 public:
  explicit ReplacedFileSystem(FileSystem& replacement);
  ReplacedFileSystem(const ReplacedFileSystem&) = delete;
  ~ReplacedFileSystem();

 private:
  FileSystem* before_;
};

}  // namespace sluice::os

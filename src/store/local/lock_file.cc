#include "store/local/lock_file.h"

#include <fcntl.h>

#include <optional>
#include <tuple>
#include <utility>

#include "base/fail.h"
#include "base/os/file_status.h"
#include "base/os/file_system.h"
#include "store/local/file_lock.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

fs::path lock_path(const Place& place) { return place.hidden(".lock"); }

bool is_marked(const Descriptor& file) {
  const std::optional<os::FileStatus> status = os::status_of_open(file.fd());
  return status && status->size > 0;
}

os::Opened open_or_create(const fs::path& path) {
  constexpr int kCreate = O_CREAT | O_RDWR | O_NOFOLLOW;
  const os::Opened own = os::file_system().open(path, kCreate);
  if (own.problem != std::errc::permission_denied) return own;
  // It is another user's, who may have removed it by now.
  const os::Opened others = os::file_system().open(path, O_RDONLY | O_NOFOLLOW);
  if (others.problem != std::errc::no_such_file_or_directory) return others;
  return os::file_system().open(path, kCreate);
}

class LockFile final : public PlaceLock {
 public:
  LockFile(fs::path path, FileLock lock, bool was_marked)
      : path_(std::move(path)), lock_(std::move(lock)), was_marked_(was_marked), is_marked_(was_marked) {}
  ~LockFile() override {
    if (!is_marked_) std::ignore = os::file_system().remove_file(path_);
  }

  [[nodiscard]] bool was_marked() const override { return was_marked_; }

  void set_mark(bool unfinished) override {
    is_marked_ = unfinished;
    std::ignore = os::file_system().resize(path_, unfinished ? 1 : 0);
  }

 private:
  fs::path path_;
  FileLock lock_;
  bool was_marked_;
  bool is_marked_;
};

}  // namespace

std::unique_ptr<PlaceLock> take_lock_file(const Place& place) {
  const fs::path path = lock_path(place);
  const os::Opened opened = open_or_create(path);
  if (opened.problem) fail("cannot lock {}: {}", place.name, opened.problem.message());
  const Descriptor file(opened.fd, place.name);
  std::optional<FileLock> lock = FileLock::take(file, path);
  if (!lock) return nullptr;
  return std::make_unique<LockFile>(path, std::move(*lock), is_marked(file));
}

bool has_abandoned_mark(const Place& place) {
  const std::optional<Descriptor> abandoned = open_if_abandoned(lock_path(place));
  return abandoned && is_marked(*abandoned);
}

}  // namespace sluice

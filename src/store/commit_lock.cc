#include "store/commit_lock.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <thread>

#include "base/fail.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

fs::path lock_path(const Place& place) { return place.hidden(".lock"); }

/// The mark of an unfinished commit is the file's size, which takes no room on a full disk.
bool is_marked(const fs::path& path) {
  std::error_code problem;
  const uintmax_t size = fs::file_size(path, problem);
  return !problem && size > 0;
}

std::optional<FileLock> try_to_lock(const Place& place) {
  const fs::path path = lock_path(place);
  int fd = open(path.c_str(), O_CREAT | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (fd < 0 && errno == EACCES) {
    // It is another user's, who may have removed it by now.
    fd = open(path.c_str(), O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 && errno == ENOENT) fd = open(path.c_str(), O_CREAT | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0666);
  }
  if (fd < 0) fail_errno("cannot lock " + place.name);
  return FileLock::take(Descriptor(fd, place.name), path);
}

FileLock wait_for_lock(const Place& place, Heartbeat& heartbeat) {
  // Polled, so that the run can be cancelled while it waits.
  while (true) {
    if (std::optional<FileLock> lock = try_to_lock(place)) return std::move(*lock);
    heartbeat.beat(0);
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace

CommitLock::Held::Held(fs::path path, FileLock lock)
    : path_(std::move(path)), lock_(std::move(lock)), was_marked_(is_marked(path_)), marked_(was_marked_) {}

CommitLock::Held::~Held() {
  if (!marked_) unlink(path_.c_str());
}

void CommitLock::Held::mark(bool unfinished) {
  marked_ = unfinished;
  std::ignore = truncate(path_.c_str(), unfinished ? 1 : 0);
}

CommitLock::CommitLock(std::vector<Place> places, const Resources& resources) {
  std::ranges::sort(places, {}, &Place::target);
  Heartbeat heartbeat(resources, "");
  for (const Place& place : places) held_.emplace_back(lock_path(place), wait_for_lock(place, heartbeat));
}

void CommitLock::mark_begun() {
  for (Held& held : held_) held.mark(true);
}

void CommitLock::mark_not_begun() {
  for (Held& held : held_) held.restore_mark();
}

void CommitLock::mark_finished() {
  for (Held& held : held_) held.mark(false);
}

bool CommitLock::was_cut_short(const Place& place) {
  const std::optional<Descriptor> abandoned = open_if_abandoned(lock_path(place));
  return abandoned && lseek(abandoned->fd(), 0, SEEK_END) > 0;
}

}  // namespace sluice

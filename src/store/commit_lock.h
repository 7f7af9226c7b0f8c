#pragma once

#include <deque>
#include <filesystem>
#include <vector>

#include "base/resources.h"
#include "store/file_lock.h"
#include "store/place.h"

namespace sluice {

/// Keeps other runs from committing to any of these places. Each lock is a hidden file beside its place, which is
/// there only during a commit, and after one that was cut short.
class CommitLock {
 public:
  /// Waits for other runs. All take their locks in one order, so none waits for ever.
  CommitLock(std::vector<Place> places, const Resources& resources);

  /// Before the first destination changes.
  void mark_begun();
  /// If it turns out that none did.
  void mark_not_begun();
  /// After the last has.
  void mark_finished();

  /// Whether the last commit to this place began, and ended before it finished.
  static bool was_cut_short(const Place& place);

 private:
  class Held {
   public:
    Held(std::filesystem::path path, FileLock lock);
    Held(const Held&) = delete;
    ~Held();

    void mark(bool unfinished);
    void restore_mark() { mark(was_marked_); }

   private:
    std::filesystem::path path_;
    FileLock lock_;
    bool was_marked_;
    bool marked_;
  };

  std::deque<Held> held_;
};

}  // namespace sluice

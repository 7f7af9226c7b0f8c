#pragma once

#include <memory>
#include <vector>

#include "base/resources.h"
#include "store/store.h"

namespace sluice {

/// Keeps other runs from committing to any of these places, and tells later runs if the commit is cut short.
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

 private:
  std::vector<std::unique_ptr<PlaceLock>> locks_;
};

}  // namespace sluice

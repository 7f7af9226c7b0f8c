#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "base/os/descriptor.h"

namespace sluice {

/// An exclusive flock(2) that takes up no descriptor, since a run may hold thousands. The kernel drops it however the
/// process ends.
class FileLock {
 public:
  /// Nothing if another has the file locked. `file` must be readable, and may be closed afterwards.
  static std::optional<FileLock> take(const Descriptor& file);
  /// The same, and nothing if `file` is no longer the one at `path`, as when its last holder has removed it.
  static std::optional<FileLock> take(const Descriptor& file, const std::filesystem::path& path);

 private:
  explicit FileLock(const Descriptor& file);

  std::shared_ptr<void> keeps_file_open_;
};

/// The file or folder at `path`, if there is one and no run has it locked. None can lock it while this is open.
std::optional<Descriptor> open_if_abandoned(const std::filesystem::path& path);

}  // namespace sluice

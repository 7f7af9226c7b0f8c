// Output that appears whole or not at all, whenever the process ends. Failures throw Error.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/descriptor.h"

namespace sluice {

/// A file that has no name until commit() puts it in its destination's place.
class StagedFile {
 public:
  explicit StagedFile(const std::string& destination);
  StagedFile(const StagedFile&) = delete;
  ~StagedFile();

  [[nodiscard]] const Descriptor& out() const { return *out_; }
  /// Makes sure that all of it is on the disk. After this, commit() needs no more room.
  void seal();
  void commit();

 private:
  std::string name_;
  std::filesystem::path target_;
  /// A hidden name beside the target. Empty while the file has none.
  std::filesystem::path temporary_;
  std::optional<Descriptor> out_;
};

/// A folder that is filled under a hidden name and then swapped with its destination. A hidden file beside the
/// destination lists what Sluice published there, and a folder that holds anything else is never replaced.
class StagedFolder {
 public:
  explicit StagedFolder(const std::string& destination);
  StagedFolder(const StagedFolder&) = delete;
  ~StagedFolder();

  /// Throws Error if the destination holds a file that Sluice did not publish.
  static void require_replaceable(const std::string& destination);

  [[nodiscard]] Descriptor create(const std::string& relative) const;
  void seal();
  void commit();

 private:
  std::string name_;
  std::filesystem::path target_;
  std::filesystem::path staging_;
  /// Tells other runs that the staging folder is not a leftover.
  std::optional<Descriptor> lock_;
};

/// The absolute path, with links followed as far as it exists and no slash at the end.
std::filesystem::path resolved(const std::string& path);

}  // namespace sluice

// Output that appears whole or not at all, whenever the process ends. Failures throw Error.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "base/os/descriptor.h"
#include "store/access.h"
#include "store/file_lock.h"
#include "store/place.h"

namespace sluice {

/// A file or a folder that is written out of sight. Its steps come in the order in which they are declared.
class Staged {
 public:
  explicit Staged(Place place);
  Staged(const Staged&) = delete;
  virtual ~Staged() = default;

  [[nodiscard]] const Place& place() const { return place_; }

  /// The file for one of a table's. It lasts until the next call.
  virtual const Descriptor& open(const std::string& relative) = 0;
  /// Makes sure that all of it is on the disk, and gives up its descriptors.
  virtual void seal() = 0;
  /// With the destination locked: the last step that needs room, or that refuses.
  virtual void prepare() {}
  /// Puts it in its destination's place. If this throws, the destination is as it was.
  virtual void commit() = 0;
  /// The same, and what was there is then at `kept`, which must be free.
  virtual void commit_keeping(const std::filesystem::path& kept) = 0;
  /// Makes the commit outlast a power cut.
  void sync() const;

 protected:
  /// Creates an empty file under a fresh hidden name, and locks it.
  Descriptor create_copy();

  Place place_;
  /// Empty while there is no hidden name.
  std::filesystem::path copy_;
  /// Tells other runs that the copy is not a killed run's.
  std::optional<FileLock> lock_;
};

/// It has no name until it is sealed, where the file system allows that.
class StagedFile final : public Staged {
 public:
  explicit StagedFile(Place place);
  ~StagedFile() override;

  [[nodiscard]] const Descriptor& out() const { return *out_; }
  const Descriptor& open(const std::string& /*relative*/) override { return out(); }
  void seal() override;
  void commit() override;
  void commit_keeping(const std::filesystem::path& kept) override;
  /// A commit that fails if something is there.
  void commit_as_new();

 private:
  void forget_copy();

  std::optional<Descriptor> out_;
};

/// It is filled under a hidden name and then swapped with its destination. A hidden file beside the destination lists
/// what Sluice published there, and a folder that holds anything else is never replaced.
class StagedFolder final : public Staged {
 public:
  explicit StagedFolder(Place place);
  ~StagedFolder() override;

  /// Throws Error if the destination holds a file that Sluice did not publish.
  static void require_replaceable(const Place& place);

  const Descriptor& open(const std::string& relative) override;
  void seal() override;
  void prepare() override;
  void commit() override;
  void commit_keeping(const std::filesystem::path& kept) override;

 private:
  [[nodiscard]] std::filesystem::path folder() const;
  void make_folder(const std::filesystem::path& relative, const std::optional<Access>& access);
  void commit_list();

  std::optional<FolderAccess> old_access_;
  /// The folders made so far, each with the access that it gets once it is full.
  std::map<std::filesystem::path, std::optional<Access>> folders_;
  std::optional<Descriptor> current_;
  std::optional<StagedFile> list_;
};

/// Puts a small file in place at once.
void replace_file(const Place& place, std::string_view content);

/// Unless it is a folder. It never throws.
void remove_file(const Place& place);

/// A line for the file at this path, or for each file below the folder, which changes if the file does.
std::set<std::string> list_files(const std::filesystem::path& path, const std::string& name);

}  // namespace sluice

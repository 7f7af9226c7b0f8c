#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "store/local/access.h"
#include "store/local/file_lock.h"
#include "store/local/file_output.h"
#include "store/local/staged_file.h"
#include "store/store.h"

namespace sluice {

/// It is filled under a hidden name and then swapped with its destination, just after its list is committed.
class StagedFolder final : public Staged {
 public:
  explicit StagedFolder(Place place);
  ~StagedFolder() override;

  [[nodiscard]] const Place& place() const override { return place_; }
  OutputStream& open(const std::string& relative) override;
  void seal() override;
  void prepare() override;
  void commit() override;
  void commit_keeping(const std::filesystem::path& kept) override;
  void sync() override;

 private:
  void create_folder(const std::filesystem::path& relative, const std::optional<Access>& access);
  void give_access(const std::filesystem::path& relative, const Access& access) const;
  void commit_list();
  [[noreturn]] void fail_to_swap(std::error_code problem) const;

  Place place_;
  /// The empty file that carries the lock.
  std::filesystem::path holder_;
  std::optional<FileLock> lock_;
  /// The hidden name: of the new folder, and after commit() of the old one.
  std::filesystem::path copy_;
  /// Until it is sealed.
  std::optional<FolderAccess> old_access_;
  /// The folders made so far, each with the access that it gets once it is full.
  std::map<std::filesystem::path, std::optional<Access>> folders_;
  std::optional<FileOutput> current_;
  /// From prepare() on.
  std::optional<StagedFile> list_;
};

}  // namespace sluice

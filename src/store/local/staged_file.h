#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "store/local/file_lock.h"
#include "store/local/file_output.h"
#include "store/store.h"

namespace sluice {

/// It has no name until it is sealed, where the file system allows that. Its commit is one rename.
class StagedFile final : public Staged {
 public:
  explicit StagedFile(Place place);
  ~StagedFile() override;

  [[nodiscard]] const Place& place() const override { return place_; }
  OutputStream& out();
  OutputStream& open(const std::string& relative) override;
  void seal() override;
  void prepare() override {}
  void commit() override;
  void commit_keeping(const std::filesystem::path& kept) override;
  /// A commit that fails if something is there.
  void commit_as_new();
  void sync() override;

 private:
  void create();
  void forget_copy();

  Place place_;
  /// Empty while there is no hidden name.
  std::filesystem::path copy_;
  /// Tells other runs that the copy is not a killed run's.
  std::optional<FileLock> lock_;
  /// Until it is sealed.
  std::optional<FileOutput> out_;
};

}  // namespace sluice

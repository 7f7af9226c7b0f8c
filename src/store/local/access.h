// What is replaced may have been kept from other users, or made for them, and so must what replaces it.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>

namespace sluice {

struct Access {
  /// Nothing if nothing is there.
  static std::optional<Access> of(const std::filesystem::path& path);

  /// The owner and the group are given only as far as this user may.
  void give_to(int fd) const;

  mode_t mode;
  uid_t owner;
  gid_t group;
};

/// The access of all that a folder holds. A name that is new gets only what all of its kind there have in common.
class FolderAccess {
 public:
  explicit FolderAccess(const std::filesystem::path& folder);

  [[nodiscard]] std::optional<Access> for_file(const std::string& relative) const { return files_.find(relative); }
  [[nodiscard]] std::optional<Access> for_folder(const std::string& relative) const { return folders_.find(relative); }

 private:
  struct Entries {
    void add(const std::string& relative, const Access& access);
    [[nodiscard]] std::optional<Access> find(const std::string& relative) const;

    std::map<std::string, Access> by_name;
    std::optional<Access> common;
  };

  Entries files_;
  Entries folders_;
};

}  // namespace sluice

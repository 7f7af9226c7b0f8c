#include "store/local/access.h"

#include <tuple>

#include "base/os/file_status.h"
#include "base/os/file_system.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

// These leave the owner or the group as it is.
constexpr auto kSameOwner = static_cast<uid_t>(-1);
constexpr auto kSameGroup = static_cast<gid_t>(-1);

}  // namespace

std::optional<Access> Access::of(const fs::path& path) {
  const std::optional<os::FileStatus> status = os::status_of(path);
  if (!status) return std::nullopt;
  return Access{status->mode, status->owner, status->group};
}

void Access::give_to(int fd) const {
  const std::error_code problem = os::file_system().set_owner(fd, owner, group);
  if (problem) std::ignore = os::file_system().set_owner(fd, kSameOwner, group);
  std::ignore = os::file_system().set_mode(fd, mode);
}

FolderAccess::FolderAccess(const fs::path& folder) {
  std::error_code problem;
  for (fs::recursive_directory_iterator entry(folder, problem), end; !problem && entry != end;
       entry.increment(problem)) {
    std::error_code ignored;
    Entries& kind = entry->is_directory(ignored) ? folders_ : files_;
    if (const auto access = Access::of(entry->path())) kind.add(entry->path().lexically_relative(folder), *access);
  }
}

void FolderAccess::Entries::add(const std::string& relative, const Access& access) {
  by_name.emplace(relative, access);
  if (!common) common = access;
  common->mode &= access.mode;
  if (common->owner != access.owner) common->owner = kSameOwner;
  if (common->group != access.group) common->group = kSameGroup;
}

std::optional<Access> FolderAccess::Entries::find(const std::string& relative) const {
  const auto found = by_name.find(relative);
  if (found == by_name.end()) return common;
  return found->second;
}

}  // namespace sluice

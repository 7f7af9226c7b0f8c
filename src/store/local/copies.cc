#include "store/local/copies.h"

#include <fcntl.h>

#include <map>
#include <random>
#include <set>
#include <tuple>

#include "base/fail.h"
#include "base/os/file_system.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolderEnding = ".d";
constexpr size_t kDigits = 8;

/// Of the file that carries a copy's lock. It takes a name or a path.
std::string holder_of(std::string copy) {
  if (copy.ends_with(kFolderEnding)) copy.resize(copy.size() - kFolderEnding.size());
  return copy;
}

/// What comes before the dash and the digits. Empty if this is no copy's name.
std::string prefix_of(const std::string& name) {
  const std::string holder = holder_of(name);
  const size_t dash = holder.find_last_not_of("0123456789abcdef");
  const bool is_numbered = dash != std::string::npos && holder[dash] == '-' && holder.size() - dash - 1 == kDigits;
  return is_numbered ? holder.substr(0, dash) : "";
}

void remove_if_unlocked(const fs::path& copy) {
  const std::string holder = holder_of(copy);
  const std::optional<Descriptor> abandoned = open_if_abandoned(holder);
  std::error_code problem;
  const bool has_holder = fs::exists(holder, problem);
  const bool surely_has_no_holder = !has_holder && !problem;
  if (abandoned || surely_has_no_holder) remove_copy(copy);
}

void unprotect_folders(const fs::path& top) {
  std::ignore = os::file_system().unprotect(top);
  std::error_code problem;
  std::error_code ignored;
  for (fs::recursive_directory_iterator entry(top, problem), end; !problem && entry != end; entry.increment(problem)) {
    if (fs::is_directory(entry->symlink_status(ignored))) std::ignore = os::file_system().unprotect(entry->path());
  }
}

}  // namespace

void require_written(const Place& place, std::error_code problem) {
  if (problem) fail("cannot write {}: {}", place.name, problem.message());
}

void create_folders_above(const Place& place) {
  require_written(place, os::file_system().create_folders(place.target.parent_path()));
}

void sync_folder_above(const Place& place) {
  const Descriptor folder(place.target.parent_path(), O_RDONLY, place.name);
  const std::error_code problem = os::file_system().sync(folder.fd());
  const bool folders_cannot_be_synced = problem == std::errc::invalid_argument;
  if (!folders_cannot_be_synced) require_written(place, problem);
}

fs::path fresh_copy_path(const Place& place) { return place.hidden(format("-{:08x}", std::random_device()())); }

fs::path folder_copy_path(const fs::path& copy) { return copy.string().append(kFolderEnding); }

LockedCopy create_copy(const Place& place) {
  // Another run may take it for a killed run's, and remove it, in the moment before it is locked.
  while (true) {
    const fs::path path = fresh_copy_path(place);
    const os::Opened opened = os::file_system().open(path, O_CREAT | O_EXCL | O_RDWR);
    require_written(place, opened.problem);
    Descriptor file(opened.fd, place.name);
    std::optional<FileLock> lock = FileLock::take(file, path);
    if (lock) return {path, std::move(file), std::move(*lock)};
  }
}

void remove_copy(const fs::path& copy) {
  const std::error_code problem = os::file_system().remove_tree(copy);
  if (problem != std::errc::permission_denied) return;
  unprotect_folders(copy);
  std::ignore = os::file_system().remove_tree(copy);
}

void remove_unlocked_copies(const std::vector<Place>& places) {
  std::map<fs::path, std::set<std::string>> prefixes_by_folder;
  for (const Place& place : places) {
    // A folder's list is staged as any other file is.
    prefixes_by_folder[place.target.parent_path()].insert(
        {place.hidden().filename(), place.hidden_by_first_release().filename(), place.list().hidden().filename()});
  }
  for (const auto& [folder, prefixes] : prefixes_by_folder) {
    std::error_code problem;
    for (fs::directory_iterator entry(folder, problem), end; !problem && entry != end; entry.increment(problem)) {
      if (prefixes.contains(prefix_of(entry->path().filename()))) remove_if_unlocked(entry->path());
    }
  }
}

}  // namespace sluice

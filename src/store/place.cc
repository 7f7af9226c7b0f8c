#include "store/place.h"

#include <map>
#include <random>
#include <set>

#include "base/fail.h"
#include "base/hash.h"
#include "base/text.h"
#include "store/file_lock.h"
#include "store/locate.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

constexpr size_t kKeptCodePoints = 48;

/// Also `s3:/bucket`, which is what a path library makes of a URL.
bool names_a_scheme(const std::string& path) {
  const size_t slash = path.find('/');
  if (slash == std::string::npos || slash < 2) return false;
  return path[slash - 1] == ':' && path.find('=') > slash;
}

fs::path local_target(const std::string& path, const std::string& name) {
  if (!is_url(path) && !names_a_scheme(path)) return resolved(path, name);
  const std::string shown = is_url(path) ? name : path.substr(0, path.find('/')) + "/…";
  fail("cannot write {}: outputs must be local paths, which can be replaced atomically", shown);
}

void remove_if_abandoned(const std::string& copy) {
  std::string holder = copy;
  if (copy.ends_with(kFolderCopyEnding)) holder.resize(copy.size() - kFolderCopyEnding.size());
  const std::optional<Descriptor> abandoned = open_if_abandoned(holder);
  std::error_code problem;
  const bool has_no_holder = !fs::exists(holder, problem) && !problem;
  if (abandoned || has_no_holder) discard(copy);
}

}  // namespace

fs::path resolved(const std::string& path, const std::string& shown) {
  std::error_code problem;
  const fs::path whole = fs::weakly_canonical(fs::absolute(path), problem);
  if (problem) fail("cannot use {}: {}", shown.empty() ? path : shown, problem.message());
  return whole.has_filename() ? whole : whole.parent_path();
}

Place::Place(const std::string& path, const std::vector<std::string>& masked)
    : name(shown_location(path, masked)), target(local_target(path, name)) {}

std::string Place::short_name() const {
  constexpr size_t kMostBytes = 220;
  std::string whole = target.filename();
  if (whole.size() <= kMostBytes) return whole;
  return format("{}~{:016x}", first_code_points(whole, kKeptCodePoints), hash_bytes(whole));
}

fs::path Place::hidden(std::string_view ending) const {
  return target.parent_path() / format(".{}.sluice{}", short_name(), ending);
}

fs::path Place::hidden_by_first_release() const {
  return target.parent_path() / format(".{}.sluice", first_code_points(target.filename().string(), kKeptCodePoints));
}

Place Place::list() const {
  Place list = *this;
  list.target = hidden();
  return list;
}

Place Place::record() const {
  Place record = *this;
  record.target = hidden(".held");
  return record;
}

fs::path Place::fresh_copy() const { return hidden(format("-{:08x}", std::random_device()())); }

void discard(const fs::path& copy) {
  std::error_code problem;
  fs::remove_all(copy, problem);
  if (problem != std::errc::permission_denied) return;
  std::error_code ignored;
  fs::permissions(copy, fs::perms::owner_all, fs::perm_options::add | fs::perm_options::nofollow, ignored);
  for (fs::recursive_directory_iterator entry(copy, problem), end; !problem && entry != end; entry.increment(problem)) {
    if (fs::is_directory(entry->symlink_status(ignored)))
      fs::permissions(entry->path(), fs::perms::owner_all, fs::perm_options::add, ignored);
  }
  fs::remove_all(copy, ignored);
}

void remove_abandoned_copies(const std::vector<Place>& places) {
  std::map<fs::path, std::set<std::string>> prefixes_by_folder;
  for (const Place& place : places) {
    // A folder's list is staged as any other file is.
    prefixes_by_folder[place.target.parent_path()].insert(
        {place.hidden().filename(), place.hidden_by_first_release().filename(), place.list().hidden().filename()});
  }
  for (const auto& [folder, prefixes] : prefixes_by_folder) {
    std::error_code problem;
    for (fs::directory_iterator entry(folder, problem), end; !problem && entry != end; entry.increment(problem)) {
      std::string name = entry->path().filename();
      if (name.ends_with(kFolderCopyEnding)) name.resize(name.size() - kFolderCopyEnding.size());
      const size_t dash = name.find_last_not_of("0123456789abcdef");
      const bool is_numbered = dash != std::string::npos && name[dash] == '-' && name.size() - dash == 9;
      if (is_numbered && prefixes.contains(name.substr(0, dash))) remove_if_abandoned(entry->path());
    }
  }
}

}  // namespace sluice

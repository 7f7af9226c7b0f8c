#include "suite/include_pattern.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include "base/fail.h"
#include "store/natural_order.h"
#include "store/path_pattern.h"

namespace sluice {
namespace {

constexpr size_t kMostNames = 100'000;

using Globs = std::span<const std::string>;

std::optional<os::FileId> folder_at(const std::string& path) {
  const std::optional<os::FileStatus> status = os::status_of(path.empty() ? "." : path);
  if (!status || status->kind != os::FileStatus::Kind::Folder) return std::nullopt;
  return status->id;
}

class Search {
 public:
  std::vector<std::string> found;

  /// `folder` is empty, or ends in a slash.
  void look_in(const std::string& folder, Globs globs) {
    const std::optional<os::FileId> id = folder_at(folder);
    // A link may lead back to a folder above.
    if (!id || !visited_.emplace(*id, globs.size()).second) return;
    const std::string& glob = globs[0];
    const bool is_any_depth = glob == "**";
    if (is_any_depth) look_in(folder, globs.subspan(1));
    for (const std::string& name : glob == ".." ? std::vector{glob} : names_in(folder)) {
      if (fnmatch(glob.c_str(), name.c_str(), FNM_PERIOD) != 0) continue;
      if (globs.size() > 1) {
        look_in(folder + name + "/", globs.subspan(is_any_depth ? 0 : 1));
      } else if (!folder_at(folder + name)) {
        found.push_back(folder + name);
      }
    }
  }

 private:
  std::vector<std::string> names_in(const std::string& folder) {
    const std::string path = folder.empty() ? "." : folder;
    std::vector<std::string> names;
    std::error_code problem;
    for (std::filesystem::directory_iterator entry(path, problem); !problem && entry != decltype(entry)();
         entry.increment(problem)) {
      ++names_seen_;
      if (names_seen_ > kMostNames) fail("the glob reaches more names than the limit of {}", kMostNames);
      names.push_back(entry->path().filename());
    }
    if (problem) fail("cannot list {}: {}", path, problem.message());
    std::ranges::sort(names, naturally_before);
    return names;
  }

  /// Each folder, with the number of globs that were left for it.
  std::set<std::pair<os::FileId, size_t>> visited_;
  size_t names_seen_ = 0;
};

}  // namespace

IncludedPaths paths_to_include(const std::string& pattern) {
  PathPattern parts(pattern, [](const std::string& path) { return os::status_of(path).has_value(); });
  if (!parts.is_glob()) return {{pattern}};
  if (parts.globs.back() == "**") parts.globs.emplace_back("*");
  Search search;
  search.look_in(parts.root, parts.globs);
  return {std::move(search.found), true};
}

os::FileId id_of_file_to_include(const std::string& path) {
  const std::optional<os::FileStatus> status = os::status_of(path);
  if (!status) fail_errno("cannot include " + path);
  if (status->kind != os::FileStatus::Kind::File)
    fail("cannot include {}: it is not a file; for those in a folder, write FOLDER/*.yaml", path);
  return status->id;
}

}  // namespace sluice

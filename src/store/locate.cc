#include "store/locate.h"

#include <algorithm>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include "base/fail.h"
#include "base/text.h"
#include "store/detours.h"
#include "store/folder_walk.h"
#include "store/foreign_files.h"
#include "store/natural_order.h"
#include "store/object_store.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

/// What stands before a location to make it a path from the working folder.
std::string prefix_of(const std::string& location, const std::string& base) {
  return location.starts_with('/') ? "" : base;
}

PathPattern local_pattern(const std::string& location, const std::string& prefix) {
  return {location, [&](const std::string& start) {
            std::error_code ignored;
            return fs::exists(prefix + start, ignored);
          }};
}

/// Gathers the files of a table's locations, each of them once.
class Finder {
 public:
  Finder(const TableLocation& where, const std::vector<std::string>& masked) : where_(where), masked_(masked) {}

  struct Found {
    /// The path by which the user knows the file.
    std::string typed;
    std::shared_ptr<File> file;
    bool through_link = false;
  };

  void add(const std::string& location) {
    if (is_url(location)) {
      add_objects(location);
      return;
    }
    if (location == "-") {
      add_file(location, location, "stdin");
      return;
    }
    const std::string prefix = prefix_of(location, where_.base);
    const PathPattern pattern = local_pattern(location, prefix);
    std::error_code ignored;
    const fs::file_status status = fs::status(prefix + location, ignored);
    if (pattern.is_glob() || fs::is_directory(status)) {
      add_folder(pattern, prefix, shown(without_detours(prefix + location)));
      return;
    }
    if (!prefix.empty() && !fs::exists(status))
      fail("cannot open {}: there is no such file at {}", shown(location), shown(without_detours(prefix + location)));
    add_file(location, prefix + location, shown(location));
  }

  std::vector<Found> found;
  std::vector<std::string> passed_over;

 private:
  [[nodiscard]] std::string shown(const std::string& location) const { return shown_location(location, masked_); }

  void drop_foreign(std::vector<std::shared_ptr<File>>& files) {
    std::ranges::copy(drop_foreign_files(files), std::back_inserter(passed_over));
  }

  /// Notes a copy whose finished name the pattern would have matched, since the batch may not be whole without it.
  void note_if_unfinished(const PathPattern& pattern, std::vector<std::string> names) {
    if (!is_unfinished_or_spare(names.back())) return;
    const std::string name = shown(pattern.root + join(names, "/"));
    names.back().resize(std::min(names.back().rfind('.'), names.back().size()));
    if (pattern.matches(names)) passed_over.push_back(name);
  }

  /// Of two ways to one file, the one with no link in it gives the name and the partition.
  void keep(const std::string& place, Found file) {
    const auto [known, is_new] = positions_.try_emplace(place, found.size());
    if (is_new) {
      found.push_back(std::move(file));
    } else if (found[known->second].through_link && !file.through_link) {
      found[known->second] = std::move(file);
    }
  }

  void add_file(const std::string& location, const std::string& path, const std::string& name) {
    const bool may_come_twice = where_.locations.size() > 1 && path != "-";
    const std::string place = may_come_twice ? real_place(path).string() : path;
    // A pipe cannot be opened a second time.
    std::error_code ignored;
    if (positions_.contains(place) && !fs::is_regular_file(path, ignored)) return;
    const bool through_link = may_come_twice && goes_through_link(path);
    keep(place, {location, local_file(path, name), through_link});
  }

  void add_objects(const std::string& location) {
    const ObjectStore* store = object_store_of(location);
    if (store == nullptr) {
      fail("cannot read {}: the URLs that Sluice reads are s3://, postgresql:// and sqlite://, or any with a `driver`",
           shown(location));
    }
    std::vector<std::shared_ptr<File>> files = store->list(location, masked_);
    drop_foreign(files);
    const std::string settings = store->settings_of(location);
    for (const auto& file : files) keep(file->path + settings, {file->path, file});
  }

  void add_folder(const PathPattern& pattern, const std::string& prefix, const std::string& name) {
    std::vector<std::shared_ptr<File>> files;
    std::unordered_map<const File*, WalkedEntry> entries;
    for (WalkedEntry& entry : list_folder(pattern, prefix)) {
      const std::string relative = join(entry.names, "/");
      const std::string file_name = shown(pattern.root + relative);
      if (fs::is_other(fs::file_status(entry.type)))
        fail("{} is a pipe, a socket or a device, not a file; move it, or leave it out with a glob", file_name);
      require_no_log_above(entry.real, name);
      const auto file = local_file(prefix + pattern.root + relative, file_name);
      file->relative = relative;
      files.push_back(file);
      entries[file.get()] = std::move(entry);
    }
    if (files.empty()) pattern.fail_unmatched(name);
    drop_foreign(files);
    for (const auto& file : files) {
      const WalkedEntry& entry = entries[file.get()];
      keep(entry.real, {pattern.root + file->relative, file, entry.through_link});
    }
  }

  /// In the order of their names, so that nothing depends on the file system's.
  [[nodiscard]] std::vector<WalkedEntry> list_folder(const PathPattern& pattern, const std::string& prefix) {
    std::vector<WalkedEntry> entries;
    try {
      walk_folder(prefix + pattern.root, pattern, [&](const WalkedEntry& entry) {
        if (entry.type == fs::file_type::directory) return;
        if (pattern.matches(entry.names)) {
          entries.push_back(entry);
        } else {
          note_if_unfinished(pattern, entry.names);
        }
      });
    } catch (const fs::filesystem_error& error) {
      fail("cannot list {}: {}", shown(error.path1().string()), error.code().message());
    }
    std::ranges::sort(entries, {}, &WalkedEntry::names);
    return entries;
  }

  void require_no_log_above(const fs::path& file, const std::string& name) {
    // The root is its own parent, which ends this.
    for (fs::path folder = file.parent_path(); !plain_folders_.contains(folder); folder = folder.parent_path()) {
      require_no_log(folder, name);
      plain_folders_.insert(folder);
    }
  }

  const TableLocation& where_;
  const std::vector<std::string>& masked_;
  /// In `found`, by each file's real place.
  std::unordered_map<std::string, size_t> positions_;
  std::unordered_set<std::string> plain_folders_;
};

bool location_would_read(const std::string& location, const std::string& prefix, const fs::path& target) {
  if (real_place(prefix + location) == target) return true;
  const PathPattern pattern = local_pattern(location, prefix);
  bool matched = false;
  const auto visit = [&](const WalkedEntry& entry) {
    if (!lies_within(target, entry.real)) return;
    std::vector<std::string> names = entry.names;
    names.insert(names.end(), std::ranges::mismatch(entry.real, target).in2, target.end());
    matched |= pattern.matches(names);
  };
  try {
    walk_folder(prefix + pattern.root, pattern, visit);
  } catch (const fs::filesystem_error&) {
    // Then find_files() fails too, and says why.
    return matched;
  }
  return matched;
}

}  // namespace

bool is_hidden_path(std::string_view relative) {
  return std::ranges::any_of(split(relative, '/'),
                             [](const std::string& name) { return name != "." && is_sidecar(name); });
}

FileListing find_files(const TableLocation& where, const std::vector<std::string>& masked) {
  Finder finder(where, masked);
  for (const std::string& location : where.locations) finder.add(location);
  std::ranges::stable_sort(finder.found, naturally_before, &Finder::Found::typed);
  FileListing listing{.passed_over = std::move(finder.passed_over)};
  listing.files.reserve(finder.found.size());
  for (const Finder::Found& found : finder.found) listing.files.push_back({found.file, partition_of(found.typed)});
  std::ranges::sort(listing.passed_over);
  return listing;
}

bool would_read(const TableLocation& where, const std::string& path) {
  const fs::path target = real_place(path);
  return std::ranges::any_of(where.locations, [&](const std::string& location) {
    const bool is_local = location != "-" && !is_url(location);
    return is_local && location_would_read(location, prefix_of(location, where.base), target);
  });
}

}  // namespace sluice

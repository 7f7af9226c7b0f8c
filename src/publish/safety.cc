#include "publish/safety.h"

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "connect/open.h"
#include "store/folder_walk.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;
using Paths = std::set<fs::path>;

bool is_or_holds_any(const fs::path& path, const Paths& paths) {
  // What lies below a path sorts straight after it.
  const auto next = paths.lower_bound(path);
  return next != paths.end() && lies_within(*next, path);
}

std::vector<fs::path> folders_above(fs::path path, const Paths& among) {
  std::vector<fs::path> found;
  while (path.has_relative_path()) {
    path = path.parent_path();
    if (among.contains(path)) found.push_back(path);
  }
  return found;
}

/// The first and the last name of each depth and extension. would_read() walks the source, so it cannot be asked about
/// every file of a large folder.
std::vector<std::string> typical_names(const std::vector<std::string>& names) {
  constexpr size_t kFew = 32;
  if (names.size() <= kFew) return names;
  std::map<std::pair<size_t, fs::path>, std::pair<std::string, std::string>> ends;
  for (const std::string& name : names) {
    auto& [first, last] = ends[{std::ranges::count(name, '/'), fs::path(name).extension()}];
    if (first.empty()) first = name;
    last = name;
  }
  std::vector<std::string> typical;
  for (const auto& [kind, of_kind] : ends) typical.insert(typical.end(), {of_kind.first, of_kind.second});
  return typical;
}

/// The folder that a glob starts from, or all of any other path.
std::string before_wildcards(const std::string& path) {
  const size_t wildcard = path.find_first_of("*?[");
  if (wildcard == std::string::npos) return path;
  return path.substr(0, path.rfind('/', wildcard) + 1) + ".";
}

bool is_file_or_folder(const os::FileStatus& status) {
  return status.kind == os::FileStatus::Kind::File || status.kind == os::FileStatus::Kind::Folder;
}

}  // namespace

void OutputGuard::protect_file(const std::string& path) {
  if (path.empty()) return;
  // A path that cannot be followed leads to nothing that could be replaced.
  std::error_code ignored;
  files_.insert(fs::weakly_canonical(fs::absolute(path), ignored));
  if (const auto status = os::status_of(path)) file_ids_.insert(status->id);
}

void OutputGuard::protect_source(const TableLocation& where) {
  for (const std::string& location : where.locations) {
    if (const auto database = sqlite_path(location, where.base)) protect_file(*database);
    if (location == "-") {
      protect_file(os::standard_input_path());
    } else if (!location.empty() && !is_url(location)) {
      protect_local(location, where.base);
    }
  }
}

void OutputGuard::protect_local(const std::string& location, const std::string& base) {
  const std::string path = location.starts_with('/') ? location : base + location;
  std::error_code ignored;
  const fs::file_type type = fs::status(path, ignored).type();
  if (type == fs::file_type::directory) {
    folders_.insert(resolved(path));
    searches_.push_back({{{location}, base}, resolved(path)});
    return;
  }
  protect_file(path);
  // What is not there is a glob, or may yet come to be a folder.
  if (type == fs::file_type::not_found) searches_.push_back({{{location}, base}, resolved(before_wildcards(path))});
}

void OutputGuard::protect_table(const PlannedTable& table) {
  // The locations count too, since a table that could not be opened has no files.
  protect_source(table.spec.where);
  if (!table.data) return;
  for (const Table::Part& part : table.data->parts()) {
    if (part.file && !is_url(part.file->path) && part.file->path != "-") protect_file(part.file->path);
  }
}

bool OutputGuard::lies_in_a_checked_folder(const fs::path& path) const {
  return std::ranges::any_of(folders_above(path, folders_), [&](const fs::path& folder) {
    return !is_hidden_path(path.lexically_relative(folder).string());
  });
}

bool OutputGuard::would_be_found(const fs::path& path, const std::vector<std::string>& inside) const {
  std::vector<fs::path> files;
  for (const std::string& name : typical_names(inside)) files.push_back(path / name);
  if (files.empty()) files.push_back(path);
  // Only a link can lead a search out of its root. With very many, asking each about each output would take minutes.
  constexpr size_t kFewSearches = 32;
  return std::ranges::any_of(searches_, [&](const Search& search) {
    const auto is_read = [&](const fs::path& file) { return would_read(search.where, file); };
    if (lies_within(path, search.root) || lies_within(search.root, path)) return std::ranges::any_of(files, is_read);
    return searches_.size() <= kFewSearches && is_read(files[0]);
  });
}

void OutputGuard::require_safe(const Place& output, const std::vector<std::string>& inside) const {
  const fs::path& path = output.target;
  const std::optional<os::FileStatus> existing = os::status_of(path);
  if (existing && !is_file_or_folder(*existing)) fail("cannot write {}: it is not an ordinary file", output.name);
  const bool is_another_name_of_an_input = existing && file_ids_.contains(existing->id);
  if (is_or_holds_any(path, files_) || is_another_name_of_an_input)
    fail("cannot write {}: it is, or holds, one of the inputs", output.name);
  if (is_or_holds_any(path, folders_) || lies_in_a_checked_folder(path))
    fail("cannot write {}: it lies in, or holds, a folder that is being checked", output.name);
  if (would_be_found(path, inside))
    fail("cannot write {}: the next run would read it as one of the inputs", output.name);
  if (is_or_holds_any(path, outputs_) || !folders_above(path, outputs_).empty())
    fail("cannot write {}: another output is at, in or around that path", output.name);
}

void OutputGuard::reserve(const Place& output) { outputs_.insert(output.target); }

}  // namespace sluice

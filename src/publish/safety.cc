#include "publish/safety.h"

#include <sys/stat.h>

#include <algorithm>
#include <map>

#include "base/fail.h"
#include "connect/open.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;
using Paths = std::set<fs::path>;

/// Whether `inner` is `outer` or lies below it.
bool within(const fs::path& inner, const fs::path& outer) {
  const std::string& whole = inner.native();
  const std::string& start = outer.native();
  if (!whole.starts_with(start)) return false;
  return whole.size() == start.size() || start.ends_with('/') || whole[start.size()] == '/';
}

bool is_or_holds_any(const fs::path& path, const Paths& paths) {
  // What lies below a path sorts straight after it.
  const auto next = paths.lower_bound(path);
  return next != paths.end() && within(*next, path);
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

}  // namespace

void OutputGuard::protect_file(const std::string& path) {
  if (path.empty()) return;
  // A path that cannot be followed leads to nothing that could be replaced.
  std::error_code ignored;
  files_.insert(fs::weakly_canonical(fs::absolute(path), ignored));
  if (struct stat facts{}; stat(path.c_str(), &facts) == 0) inodes_.emplace(facts.st_dev, facts.st_ino);
}

void OutputGuard::protect_source(const TableLocation& where) {
  std::error_code problem;
  for (const std::string& location : where.locations) {
    if (const auto database = sqlite_path(location, where.base)) protect_file(*database);
    if (location == "-") protect_file(fs::read_symlink("/proc/self/fd/0", problem));
    if (location.empty() || location == "-" || is_url(location)) continue;
    const std::string path = location.starts_with('/') ? location : where.base + location;
    const fs::file_status status = fs::status(path, problem);
    if (fs::is_directory(status)) {
      folders_.insert(resolved(path));
      searches_.push_back({{{location}, where.base}, resolved(path)});
      continue;
    }
    protect_file(path);
    if (status.type() != fs::file_type::not_found) continue;
    // A glob, or something that may yet come to be a folder.
    const size_t wildcard = path.find_first_of("*?[");
    const std::string root = wildcard == std::string::npos ? path : path.substr(0, path.rfind('/', wildcard) + 1) + ".";
    searches_.push_back({{{location}, where.base}, resolved(root)});
  }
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
    if (within(path, search.root) || within(search.root, path)) return std::ranges::any_of(files, is_read);
    return searches_.size() <= kFewSearches && is_read(files[0]);
  });
}

void OutputGuard::require_safe(const Place& output, const std::vector<std::string>& inside) const {
  const fs::path& path = output.target;
  struct stat facts{};
  const bool exists = stat(path.c_str(), &facts) == 0;
  if (exists && !S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode))
    fail("cannot write {}: it is not an ordinary file", output.name);
  if (is_or_holds_any(path, files_) || (exists && inodes_.contains({facts.st_dev, facts.st_ino})))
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

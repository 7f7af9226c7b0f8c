#include "store/folder_walk.h"

#include <algorithm>

namespace sluice {
namespace {

namespace fs = std::filesystem;

/// The listing has told the usual types, so only a rare one costs a system call.
fs::file_type type_of(const fs::directory_entry& entry) {
  std::error_code ignored;
  if (entry.is_regular_file(ignored)) return fs::file_type::regular;
  if (entry.is_directory(ignored)) return fs::file_type::directory;
  return entry.status(ignored).type();
}

/// `above` holds the real places of the folders by which the walk came to this one.
void walk(const fs::path& path, const WalkedEntry& here, const PathPattern& pattern, std::vector<fs::path>& above,
          const std::function<void(const WalkedEntry&)>& visit) {
  visit(here);
  if (here.type != fs::file_type::directory) return;
  const bool leads_back_up =
      std::ranges::any_of(above, [&](const fs::path& folder) { return lies_within(folder, here.real); });
  if (leads_back_up) return;
  above.push_back(here.real);
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    WalkedEntry below{here.names};
    below.names.push_back(entry.path().filename());
    const bool is_copy = is_unfinished_or_spare(below.names.back()) && type_of(entry) == fs::file_type::regular;
    if (!is_copy && !pattern.enters(below.names)) continue;
    const bool is_link = entry.is_symlink();
    below.real = is_link ? real_place(entry.path()) : here.real / below.names.back();
    below.type = type_of(entry);
    below.through_link = here.through_link || is_link;
    walk(entry.path(), below, pattern, above, visit);
  }
  above.pop_back();
}

}  // namespace

fs::path real_place(const fs::path& path) {
  constexpr int kMostLinks = 40;
  fs::path place = fs::absolute(path);
  // A link to what is not there yet is left as it is by weakly_canonical().
  for (int links = 0; links < kMostLinks; ++links) {
    std::error_code problem;
    const fs::path resolved = fs::weakly_canonical(place, problem);
    if (problem) break;
    place = resolved;
    const fs::path target = fs::read_symlink(place, problem);
    if (problem) break;
    place = place.parent_path() / target;
  }
  return place.has_filename() ? place : place.parent_path();
}

bool goes_through_link(const fs::path& path) {
  return real_place(path) / "" != (fs::absolute(path) / "").lexically_normal();
}

bool lies_within(const fs::path& inner, const fs::path& outer) {
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

void walk_folder(const fs::path& root, const PathPattern& pattern,
                 const std::function<void(const WalkedEntry&)>& visit) {
  const fs::path path = root.empty() ? "." : root;
  std::error_code ignored;
  std::vector<fs::path> above;
  const WalkedEntry top{{}, real_place(path), fs::status(path, ignored).type(), goes_through_link(path)};
  walk(path, top, pattern, above, visit);
}

}  // namespace sluice

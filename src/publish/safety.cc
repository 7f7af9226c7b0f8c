#include <fnmatch.h>

#include <algorithm>

#include "database/open.h"
#include "publish/publish.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

/// Whether `inner` is `outer` or lies below it.
bool within(const fs::path& inner, const fs::path& outer) {
  return std::ranges::mismatch(outer, inner).in1 == outer.end();
}

}  // namespace

void require_safe_outputs(const std::vector<std::string>& outputs, const PlannedSuite& suite,
                          const std::vector<std::string>& other_inputs) {
  if (outputs.empty()) return;
  std::vector<fs::path> files;
  std::vector<fs::path> folders;
  std::error_code ignored;
  for (const std::string& path : other_inputs) files.push_back(resolved(path));
  for (const PlannedTable& table : suite.tables) {
    // The locations count too, since a table that could not be opened has no files.
    for (const std::string& location : table.spec.where.locations) {
      const std::string& base = table.spec.where.base;
      const std::string path =
          sqlite_path(location, base)
              .value_or(location.starts_with('/') || is_url(location) ? location : base + location);
      if (is_url(path)) continue;
      const fs::path place = location == "-" ? fs::read_symlink("/proc/self/fd/0", ignored) : resolved(path);
      (fs::is_directory(place, ignored) ? folders : files).push_back(place);
    }
    for (size_t i = 0; table.data && i < table.data->parts().size(); ++i) {
      const auto& file = table.data->parts()[i].file;
      if (file && !is_url(file->path) && fs::is_regular_file(file->path, ignored))
        files.push_back(resolved(file->path));
    }
  }
  std::vector<fs::path> earlier;
  for (const std::string& output : outputs) {
    if (is_url(output))
      fail("cannot write {}: outputs must be local paths, which can be replaced atomically", hide_passwords(output));
    const fs::file_status status = fs::status(output, ignored);
    if (fs::exists(status) && !fs::is_regular_file(status) && !fs::is_directory(status))
      fail("cannot write {}: it is not an ordinary file", output);
    const fs::path path = resolved(output);
    const auto is_input = [&](const fs::path& input) {
      return within(input, path) || fnmatch(input.c_str(), path.c_str(), FNM_PATHNAME) == 0 ||
             (fs::exists(status) && fs::equivalent(input, path, ignored));
    };
    if (std::ranges::any_of(files, is_input)) fail("cannot write {}: it is, or holds, one of the inputs", output);
    const auto overlaps = [&](const fs::path& other) { return within(path, other) || within(other, path); };
    const auto is_seen = [&](const fs::path& folder) {
      return overlaps(folder) && !(within(path, folder) && is_hidden_path(path.lexically_relative(folder).string()));
    };
    if (std::ranges::any_of(folders, is_seen))
      fail("cannot write {}: it lies in, or holds, a folder that is being checked", output);
    if (std::ranges::any_of(earlier, overlaps))
      fail("cannot write {}: another output is at, in or around that path", output);
    earlier.push_back(path);
  }
}

}  // namespace sluice

#include "store/path_pattern.h"

#include <fnmatch.h>

#include <algorithm>
#include <initializer_list>

#include "base/fail.h"
#include "base/text.h"
#include "store/file_format.h"

namespace sluice {
namespace {

using Names = std::span<const std::string>;

bool ends_with_any(std::string_view name, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
}

bool starts_as_sidecar(const std::string& name) {
  if (name.starts_with('.')) return true;
  if (name.find('=') != std::string_view::npos) return false;
  if (name.starts_with("~$")) return true;
  const std::string lowered = lower(name);
  // What is named as data is data, but for the JSON manifests that writers start with an underscore.
  if (format_by_name(name) && !lowered.ends_with(".json")) return false;
  return name.starts_with('_') || lowered == "readme" || lowered.starts_with("readme.");
}

bool ends_as_sidecar(const std::string& name) {
  const std::string lowered = lower(name);
  if (lowered.ends_with("$folder$") || is_unfinished_or_spare(name)) return true;
  // A partition's value may end in anything.
  return name.find('=') == std::string_view::npos &&
         ends_with_any(lowered, {".md", ".yaml", ".yml", ".crc", ".md5", ".sha256"});
}

/// A glob finds a sidecar only if it spells what makes it one: `_*` or `*.tmp`, but not `part-*`.
bool matches_name(const std::string& glob, const std::string& name) {
  if (fnmatch(glob.c_str(), name.c_str(), 0) != 0) return false;
  if (starts_as_sidecar(name) && glob[0] != name[0]) return false;
  return !glob.ends_with('*') || !ends_as_sidecar(name);
}

/// `if_short` is the answer for a path that ends before the globs do.
bool match(Names globs, Names path, bool if_short) {
  if (globs.empty()) return std::ranges::none_of(path, is_sidecar);
  if (path.empty()) return if_short;
  if (globs[0] != "**") return matches_name(globs[0], path[0]) && match(globs.subspan(1), path.subspan(1), if_short);
  return match(globs.subspan(1), path, if_short) || (!is_sidecar(path[0]) && match(globs, path.subspan(1), if_short));
}

}  // namespace

bool is_unfinished_or_spare(const std::string& name) {
  const std::string lowered = lower(name);
  if (lowered.ends_with("._copying_")) return true;
  if (name.find('=') != std::string_view::npos) return false;
  if (ends_with_any(lowered, {".tmp", ".partial", ".filepart", ".crdownload", ".inprogress", ".uploading"}))
    return true;
  // These mark such a copy only after the name of a data file, as in `a.csv.part`.
  if (lowered.ends_with('~')) return format_by_name(lowered.substr(0, lowered.size() - 1)).has_value();
  return ends_with_any(lowered, {".part", ".temp", ".download", ".bak", ".backup", ".old", ".orig"}) &&
         format_by_name(lowered.substr(0, lowered.rfind('.')));
}

bool is_sidecar(const std::string& name) { return starts_as_sidecar(name) || ends_as_sidecar(name); }

PathPattern::PathPattern(const std::string& location, const std::function<bool(const std::string&)>& exists) {
  constexpr std::string_view kWildcards = "*?[";
  size_t wildcard = location.find_first_of(kWildcards);
  while (wildcard != std::string_view::npos) {
    const size_t name_end = location.find('/', wildcard);
    if (!exists(location.substr(0, name_end))) break;
    wildcard = location.find_first_of(kWildcards, name_end);
  }
  if (wildcard == std::string_view::npos) {
    root = location.empty() || location.ends_with('/') ? location : location + "/";
    return;
  }
  root = location.substr(0, location.rfind('/', wildcard) + 1);
  globs = split(location.substr(root.size()), '/');
  std::erase(globs, "");
  std::erase(globs, ".");
}

bool PathPattern::matches(Names path) const { return match(globs, path, false); }

bool PathPattern::enters(Names path) const { return match(globs, path, true); }

void PathPattern::fail_unmatched(const std::string& location) const {
  fail("no data file {} {}", is_glob() ? "matches" : "is at or in", location);
}

}  // namespace sluice

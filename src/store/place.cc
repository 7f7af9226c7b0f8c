#include "store/place.h"

#include "base/fail.h"
#include "base/hash.h"
#include "base/text.h"
#include "store/location.h"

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

}  // namespace sluice

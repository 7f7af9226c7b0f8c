#include "store/local/published_list.h"

#include <fstream>

#include "base/fail.h"
#include "base/os/file_status.h"
#include "base/text.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

bool is_other_than_folder(const std::optional<os::FileStatus>& status) {
  return status && status->kind != os::FileStatus::Kind::Folder;
}

std::string line_for(const fs::path& relative, const os::FileStatus& status) {
  return format("{} {} {}.{}", quote(relative.string()), status.size, status.modified.seconds,
                status.modified.nanoseconds);
}

/// Without the folders above it, since those may name a masked value.
std::string file_name_in(const std::string& line) { return fs::path(line.substr(1, line.rfind('"') - 1)).filename(); }

Listing unlisted_among(Listing present, const Place& place) {
  for (const fs::path& path : {place.list().target, place.hidden_by_first_release()}) {
    std::ifstream list(path);
    for (std::string line; std::getline(list, line);) present.erase(line);
  }
  return present;
}

}  // namespace

Listing list_files(const fs::path& path, const std::string& name) {
  const std::optional<os::FileStatus> top = os::status_of(path);
  if (is_other_than_folder(top)) return {line_for({}, *top)};
  Listing lines;
  std::error_code problem;
  for (fs::recursive_directory_iterator entry(path, problem), end; !problem && entry != end; entry.increment(problem)) {
    const std::optional<os::FileStatus> status = os::own_status_of(entry->path());
    if (is_other_than_folder(status)) lines.insert(line_for(entry->path().lexically_relative(path), *status));
  }
  if (problem && problem != std::errc::no_such_file_or_directory) fail("cannot write {}: {}", name, problem.message());
  return lines;
}

std::string text_of(const Listing& listing) { return join({listing.begin(), listing.end()}, "\n"); }

Listing require_only_published_files(const Place& place) {
  if (std::error_code ignored; fs::is_regular_file(place.target, ignored))
    fail("cannot publish a folder as {}: a file is there", place.name);
  // Without the lock, another run's commit may come between reading the folder and reading its list.
  constexpr int kAttempts = 3;
  Listing unlisted;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    Listing present = list_files(place.target, place.name);
    unlisted = unlisted_among(present, place);
    if (unlisted.empty()) return present;
  }
  fail(
      "will not replace the folder {}: it holds {}, which Sluice did not publish there; move that away, or publish "
      "to another folder",
      place.name, file_name_in(*unlisted.begin()));
}

}  // namespace sluice

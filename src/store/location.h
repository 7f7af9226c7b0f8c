// Locations as the user types them: paths, globs and URLs. Nothing here looks at what they lead to.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// Where a table's files are.
struct TableLocation {
  /// Files, folders, globs, `-` or `s3://` URLs.
  std::vector<std::string> locations;
  /// What relative paths start from: empty, or ending in a slash.
  std::string base;
};

bool is_url(std::string_view location);
bool is_postgres_url(std::string_view location);

/// A location as reports may show it.
std::string shown_location(std::string_view location, const std::vector<std::string>& masked);

/// The name of a file or folder with no extensions that tell a format.
std::string stem_of(std::string_view location);

}  // namespace sluice

// Turns what the user typed into files.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/file.h"
#include "store/file_format.h"

namespace sluice {

/// The `key=value` folders above a file. A key with no value is missing.
using Partition = std::vector<std::pair<std::string, std::optional<std::string>>>;

struct FoundFile {
  std::shared_ptr<const File> file;
  Partition partition;
  /// Set on the first: the files that were passed over although they may hold rows.
  std::vector<std::string> passed_over;
};

struct FileListing {
  /// In natural name order.
  std::vector<FoundFile> files;
  /// The names of the files that were passed over although they may hold rows.
  std::vector<std::string> passed_over;
};

/// Where a table's files are.
struct TableLocation {
  /// Files, folders, globs, `-` or `s3://` URLs.
  std::vector<std::string> locations;
  /// What relative paths start from: empty, or ending in a slash.
  std::string base;
};

/// The files' names hide the values of `masked` partition folders.
FileListing find_files(const TableLocation& where, const std::vector<std::string>& masked);
std::vector<FoundFile> locate(const TableLocation& where, const std::vector<std::string>& masked);

/// Whether locate() would find a file at this local path, which need not exist yet. A relative `path` starts from the
/// working folder.
bool would_read(const TableLocation& where, const std::string& path);

/// A location as reports may show it.
std::string shown_location(std::string_view location, const std::vector<std::string>& masked);

/// The name of a file or folder with no extensions that tell a format.
std::string stem_of(std::string_view location);

/// Whether reading a folder passes over this path below it.
bool is_hidden_path(std::string_view relative);

bool is_url(std::string_view location);

}  // namespace sluice

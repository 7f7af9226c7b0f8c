// Turns what the user typed into files.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "store/file.h"
#include "store/file_format.h"
#include "store/location.h"
#include "store/partition.h"

namespace sluice {

struct FoundFile {
  std::shared_ptr<const File> file;
  Partition partition;
};

struct FileListing {
  /// In natural name order.
  std::vector<FoundFile> files;
  /// The names of the files that were passed over although they may hold rows.
  std::vector<std::string> passed_over;
};

/// The files' names hide the values of `masked` partition folders.
FileListing find_files(const TableLocation& where, const std::vector<std::string>& masked);

/// Whether find_files() would find a file at this local path, which need not exist yet. A relative `path` starts from
/// the working folder.
bool would_read(const TableLocation& where, const std::string& path);

/// Whether reading a folder passes over this path below it.
bool is_hidden_path(std::string_view relative);

}  // namespace sluice

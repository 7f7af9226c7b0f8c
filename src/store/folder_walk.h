// Goes through the local folders that a pattern reaches, following links.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "store/path_pattern.h"

namespace sluice {

/// Where a path leads, with no link or `..` left in it, whether or not anything is there yet.
std::filesystem::path real_place(const std::filesystem::path& path);

bool goes_through_link(const std::filesystem::path& path);

/// Whether `inner` is `outer` or lies below it.
bool lies_within(const std::filesystem::path& inner, const std::filesystem::path& outer);

struct WalkedEntry {
  /// From the pattern's root.
  std::vector<std::string> names;
  std::filesystem::path real;
  /// Of what a link leads to.
  std::filesystem::file_type type = std::filesystem::file_type::none;
  bool through_link = false;
};

/// Visits `root`, all below it that `pattern` enters, and the unfinished or spare copies among those. Throws
/// filesystem_error if a folder cannot be listed.
void walk_folder(const std::filesystem::path& root, const PathPattern& pattern,
                 const std::function<void(const WalkedEntry&)>& visit);

}  // namespace sluice

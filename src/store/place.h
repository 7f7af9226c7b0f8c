// An output's path, and the hidden names that Sluice uses beside it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// The absolute path, with links followed as far as it exists and no slash at the end.
/// An error calls it `shown`, if that is given.
std::filesystem::path resolved(const std::string& path, const std::string& shown = {});

/// Where an output goes.
struct Place {
  /// Throws Error if `path` is a URL.
  explicit Place(const std::string& path, const std::vector<std::string>& masked = {});

  /// The target's name, cut short if need be to leave room for more. Different targets keep different names.
  [[nodiscard]] std::string short_name() const;
  /// `.NAME.sluice` and then `ending`, beside the target.
  [[nodiscard]] std::filesystem::path hidden(std::string_view ending = {}) const;
  /// What release 0.1.0 used for hidden(): it kept 48 characters of the name.
  [[nodiscard]] std::filesystem::path hidden_by_first_release() const;
  /// For a folder: the hidden list of what Sluice published there.
  [[nodiscard]] Place list() const;
  /// For a quarantine: the hidden record of which input its rows are from.
  [[nodiscard]] Place record() const;
  /// A name for a copy in the making. Its maker keeps a FileLock on it.
  [[nodiscard]] std::filesystem::path fresh_copy() const;

  /// As messages and reports show it, with the values of masked partition folders hidden.
  std::string name;
  std::filesystem::path target;
};

/// Beside a quarantine, where the rows of earlier inputs are kept.
inline constexpr std::string_view kEarlierFolder = "_earlier";

/// A folder in the making cannot carry a FileLock, so it has the name of an empty copy that does, and then this.
inline constexpr std::string_view kFolderCopyEnding = ".d";

/// Removes a copy, even one with read-only folders.
void discard(const std::filesystem::path& copy);
/// Removes the copies that killed runs left beside these places.
void remove_abandoned_copies(const std::vector<Place>& places);

}  // namespace sluice

// An output's path, and the names that Sluice uses beside it. The layout of each is at the top of the file given:
//
//   .NAME.sluice            the files that were published in a folder      store/local/published_list.h
//   .NAME.sluice.held       which input a quarantine's rows are from       publish/held.h
//   .NAME.sluice.readmitted the corrected rows of a quarantine             publish/readmissions.h
//   .NAME.sluice.lock       the lock of a commit                           store/local/lock_file.h
//   .NAME.sluice-1a2b3c4d   a copy in the making                           store/local/copies.h
//   _earlier/               the held rows of earlier inputs                publish/held.h
//
// A NAME of more than 220 bytes is cut to 48 characters, and `~` and 16 hexadecimal digits of its hash are added.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// The absolute path, with links followed as far as it exists and no slash at the end.
/// Unlike real_place(), it stops at a link that leads nowhere, so an output replaces such a link rather than write
/// through it. Throws Error if the path cannot be followed, calling it `shown` if that is given.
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

  /// As messages and reports show it, with the values of masked partition folders hidden.
  std::string name;
  std::filesystem::path target;
};

/// Beside a quarantine, where the rows of earlier inputs are kept.
inline constexpr std::string_view kEarlierFolder = "_earlier";

}  // namespace sluice

// A served table's checks as the suite has them now, and who changed them. Anyone may be shown all of this.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/past/workspace.h"

namespace sluice::server {

struct ListedCheck {
  /// Workspace::check_handle().
  std::string handle;
  /// As reports give it.
  std::string name;
  std::string rule;
  /// One line of YAML, with masked values hidden and variables not expanded.
  std::string entry;
  /// Why the editor cannot change it. Empty if it can.
  std::string why_read_only;
  bool is_enabled = true;
};

struct CheckListing {
  /// In the suite's order.
  std::vector<ListedCheck> checks;
  /// Why they cannot be read, if they cannot.
  std::string error;
};

/// Throws HttpError if the served suite has no such table.
CheckListing list_checks(const Workspace& workspace, const std::string& table);

struct ListedChange {
  enum class Kind { Added, Changed, Removed };

  int64_t id = 0;
  Kind kind = Kind::Changed;
  std::string table;
  /// Of the check as the change left it, or as it was if it was removed.
  std::string handle;
  std::string name;
  std::string who;
  /// ISO 8601, UTC.
  std::string happened_at;
  /// Each is like ListedCheck::entry. One is empty if the check was added or removed.
  std::string before;
  std::string after;
};

/// `added`, `changed` or `removed`.
std::string_view to_string(ListedChange::Kind kind);

/// Those made in the editor, newest first. An empty `table` or `handle` does not narrow the list. A check is followed
/// back through the changes that gave it another handle.
std::vector<ListedChange> list_check_changes(const Workspace& workspace, const std::string& table,
                                             const std::string& handle = "");

/// The editor's pages.
std::string url_to_add_check(const std::string& table);
std::string url_to_edit_check(const std::string& handle);

}  // namespace sluice::server

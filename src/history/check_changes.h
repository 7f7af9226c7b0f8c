// Who changed which check in the editor, and how. A change is of the suite's file, and so of every env.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "history/database.h"
#include "history/masked_fields.h"

namespace sluice::history {

struct CheckChange {
  /// The check on one side of the change.
  struct State {
    std::string id;
    /// As reports gave it.
    std::string name;
    /// As write_check() gives it.
    std::string entry;
  };

  int64_t id = 0;
  /// As in a LineageKey.
  std::string table;
  std::string who;
  /// ISO 8601, UTC.
  std::string happened_at;
  /// Unset for a check that was added.
  std::optional<State> before;
  /// Unset for one that was removed.
  std::optional<State> after;
};

/// It is given the next id. `suite` is from Location::suite_key().
void record_check_change(const Database& database, const std::string& suite, const CheckChange& change);

/// Newest first. Of every table, unless one is given.
std::vector<CheckChange> check_changes_of(const Database& database, const std::string& suite,
                                          const std::optional<std::string>& table);

/// Without what it compared with fields that have since been masked. If there is no telling which those are, without
/// all that it compared.
CheckChange with_masks(CheckChange change, const std::optional<MaskedFields>& masks);

/// Rewrites those that are stored of a table.
void hide_in_check_changes(const Database& database, const std::string& suite, const std::string& table,
                           const MaskedFields& masks);

}  // namespace sluice::history

// How each check stood when it was last told of. The source and data given in its place each have their own.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "history/database.h"
#include "sluice/result.h"

namespace sluice::history {

/// A check that has not passed since it last failed or could not run, or an error of a whole table or run.
struct Trouble {
  enum class Phase {
    /// It stands as it was last told.
    Told = 0,
    /// A scan had no verdict on it, so that whatever comes next is news.
    Unknown = 1,
    Waived = 2,
  };

  Phase phase = Phase::Told;
  /// The names of those that were told of it, the latest last.
  std::vector<std::string> events;
  std::optional<Extent> extent;
  /// For when the suite no longer has it.
  std::string check_name;
  /// Those who have been told of it.
  std::set<std::string> owners;
  std::set<std::string> tags;
  /// Of a hold: the tables that failed when they were last checked.
  std::set<std::string> holders;
};

/// By the check's id, which is empty for a whole table and is the job of a whole run, and by whether it was in the
/// source.
using Troubles = std::map<std::pair<std::string, bool>, Trouble>;

/// Each batch has its own. `batch` is empty for full scans.
Troubles troubles_of(const Database& database, int64_t lineage, const std::string& batch);
/// Stores how `after` differs from `before`.
void update_troubles(const Database& database, int64_t lineage, const std::string& batch, const Troubles& before,
                     const Troubles& after);

/// If the check then fails all the same, that is news. An empty `batch` is any.
void mark_as_waived(const Database& database, int64_t lineage, const std::string& check_id, const std::string& batch);
/// Once a mask is added, since an extent may be made of the values.
void forget_extents(const Database& database, int64_t lineage);

}  // namespace sluice::history

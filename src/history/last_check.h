// Finds the check that someone means by its name.
#pragma once

#include <string>

#include "history/results.h"

namespace sluice::history {

struct SeenCheck {
  Lineage lineage;
  int64_t scan = 0;
  bool is_of_source = true;
  CheckResult check;
};

/// From the last scan of its table's source, unless it failed only in a later scan of other data. Of several tables'
/// checks of that name, it is the one that failed. Throws Error if there is none, or no telling which.
/// With a `batch`, only the last scan of that counts.
SeenCheck last_result_of_check(const Database& database, const Scope& scope, const std::string& name,
                               const Reader& reader, const std::string& batch = {});

}  // namespace sluice::history

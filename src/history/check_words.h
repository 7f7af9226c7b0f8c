// What the checks of past anomalies are called, and what a search finds them by.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>

#include "history/database.h"
#include "sluice/result.h"

namespace sluice::history {

struct CheckWords {
  std::string name;
  /// Its name and its last message, folded. They hold no value, so a later mask has nothing to hide in them.
  std::string words;
};

/// For each check that did not hold. `result` has one table or none, and no secret.
void store_check_words(const Database& database, int64_t lineage, const Result& result);

/// By lineage and the check's id.
using AllCheckWords = std::map<std::pair<int64_t, std::string>, CheckWords>;
AllCheckWords all_check_words(const Database& database);

}  // namespace sluice::history

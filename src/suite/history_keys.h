// What a suite says about its past. These read only the keys that they name, so that the history can be looked at
// without the variables that a scan needs. Each takes a suite's top level, and throws Error for a mistake in its key.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "context/variables.h"
#include "yaml/node.h"

namespace sluice {

/// Its `name`, or nothing.
std::string name_of_suite(const Node& root, const Variables& variables);

/// Its `history`, or nothing. A relative path starts from `folder`.
std::string history_of_suite(const Node& root, const std::string& folder, const Variables& variables);

/// Of one `keep_records`. 0 for `none`.
int64_t seconds_to_keep(const Node& node);
/// For a table that has no `keep_records` of its own. Unset if the suite has none either.
std::optional<int64_t> usual_seconds_to_keep(const Node& root, const Variables& variables);

/// For any table, even one that the suite no longer has.
std::optional<int64_t> seconds_to_keep_of(const std::string& table, const Node& root, const Variables& variables);

/// The `masked` among one table's keys. `variables` have the suite's defaults.
std::vector<std::string> masks_of_table(const Node& keys, const Variables& variables);

}  // namespace sluice

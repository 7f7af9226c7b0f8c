// A table's batches: as a calendar, with a list of those that have no day in it.
#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "report/templates.h"
#include "sluice/history.h"

namespace sluice::server {

/// For files/batches.html. `batches` are in their order. Null if there are none.
View batches_view(const std::vector<BatchStanding>& batches);

/// For files/batch_link.html: a name in the look of a badge, which leads to its scan if it has one.
View batch_link_view(const std::string& name, std::optional<int64_t> scan, View badge);

}  // namespace sluice::server

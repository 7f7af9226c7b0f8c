#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sluice {

/// The `key=value` folders above a file. A key with no value is missing.
using Partition = std::vector<std::pair<std::string, std::optional<std::string>>>;

/// Of two folders with one key, the inner one counts.
Partition partition_of(std::string_view path);

}  // namespace sluice

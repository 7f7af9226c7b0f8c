#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace sluice {

/// `a, b, c`, stopping at `most` with `and 2 others`.
std::string list_of(const std::vector<std::string>& names, size_t most);

}  // namespace sluice

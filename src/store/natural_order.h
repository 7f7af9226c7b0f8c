#pragma once

#include <string_view>

namespace sluice {

/// The order of names in which runs of digits compare as numbers, so that `part-9` comes before `part-10`.
bool naturally_before(std::string_view a, std::string_view b);

}  // namespace sluice

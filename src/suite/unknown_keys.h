// What to say of a key or a rule that is not known where it stands.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "yaml/node.h"

namespace sluice {

/// As did_you_mean(), but it also knows what dbt and Great Expectations call some of the `names`.
std::string offer_word(std::string_view typed, const std::vector<std::string>& names);

/// Throws Error for a key that is none of a table's.
[[noreturn]] void refuse_key_of_table(const Node& entry);

/// Throws Error for a key beside `tables`, or at the top of an included file, where only `allowed` may stand. `home`
/// says where a table's keys go.
[[noreturn]] void refuse_key_at_top_level(const Node& entry, const std::vector<std::string>& allowed,
                                          std::string_view home);

/// All that may stand beside `tables` in the main file, and that itself.
std::vector<std::string> keys_at_top_level();

}  // namespace sluice

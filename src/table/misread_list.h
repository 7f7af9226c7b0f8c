// What to say of a field that takes a list for one value, or the other way round.
#pragma once

#include <string>

namespace sluice {

/// For `tags[]` where only a column can stand.
std::string say_elements_are_refused(const std::string& field);

/// `"items[].sku"` for `items.sku`, given the size of `items`.
std::string quoted_as_elements(const std::string& field, size_t size_of_list);

}  // namespace sluice

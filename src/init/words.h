// The words in the name of a column or a table.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sluice {

/// The lower-case words of a name such as `orderID` or `Body Mass (g)`.
std::vector<std::string> words_of(std::string_view name);
/// Whether any of its words is among `wanted`, which are separated by spaces.
bool has_word(std::string_view name, std::string_view wanted);

}  // namespace sluice

// What is done to the arguments before they are parsed.
#pragma once

#include <string>
#include <vector>

#include "cli/completion.h"

namespace sluice {

/// Throws Error, with the nearest name, for a mistyped command or flag. The first argument is the command.
void require_known_words(const std::vector<std::string>& arguments, const std::vector<CommandWords>& commands);

/// With `--trim=true` for `--trim true`, in which `true` would read as data.
std::vector<std::string> with_switch_values_joined(const std::vector<std::string>& arguments);

}  // namespace sluice

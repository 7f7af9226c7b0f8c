#pragma once

#include <map>
#include <string>

#include "yaml/node.h"

namespace sluice {

/// Replaces each `${NAME}` in the scalars below `node`, from `vars` or else the environment. `$${` stands for `${`.
/// A value never changes the document's structure, nor ends a quoted text in an expression.
/// Throws Error for a name that is set in neither.
void expand_variables(Node& node, const std::map<std::string, std::string>& vars);

/// Text for a suite, in which nothing will be taken for a variable.
std::string without_variables(std::string text);

}  // namespace sluice

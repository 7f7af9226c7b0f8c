// Looks up rules and their parameters by name.
#pragma once

#include <string_view>

#include "suite/rules/rule.h"

namespace sluice {

bool is_rule(std::string_view name);

/// The one of Rule::all_parameters() with this name, or null.
const Parameter* find_parameter(const Rule& rule, std::string_view name);

/// Whether what stands under the rule's name in an entry is its first argument, rather than a map of them or nothing.
bool is_short_form(const Node& head, const Rule& rule);

}  // namespace sluice

// What `sluice rules` prints. All of it comes from the definitions of the rules and the settings.
#pragma once

#include <string>

#include "sluice/report.h"
#include "suite/rules/parameter.h"

namespace sluice {

struct Rule;

std::string list_rules(const Terminal& terminal);
std::string explain_rule(const Rule& rule, const Terminal& terminal);
/// docs/rules.md.
std::string rules_markdown();
/// For editors, and for generating the Python builders.
std::string suite_json_schema();
/// Its `x-kind` in that schema.
std::string_view name_of_type(Parameter::Type type);

}  // namespace sluice

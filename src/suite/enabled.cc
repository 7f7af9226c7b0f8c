#include "suite/enabled.h"

#include <algorithm>

#include "base/fail.h"
#include "base/list_of.h"
#include "suite/shared_keys.h"
#include "suite/variables.h"

namespace sluice {

bool is_switched_on(const Node& enabled) {
  if (enabled.text == "1" || enabled.text == "0") return enabled.text == "1";
  return enabled.as_boolean();
}

bool is_enabled(const Node& keys, const Variables& variables) {
  const Node* written = keys.find("enabled");
  if (written == nullptr) return true;
  if (std::ranges::count(keys.children, "enabled", &Node::key) > 1) written->fail("`enabled` is given twice");
  Node enabled = *written;
  expand_variables(enabled, variables);
  return is_switched_on(enabled);
}

bool may_be_enabled(const Node& keys, const Variables& variables) {
  try {
    return is_enabled(keys, variables);
  } catch (const Error&) {
    return true;
  }
}

std::string mention_of_disabled(const CheckSpec& check) {
  std::vector<std::string> fields;
  for (const Node& argument : check.arguments.children) {
    if (argument.key != "field" && argument.key != "fields") continue;
    for (const Node& field : items_of(argument)) {
      if (field.is_scalar()) fields.push_back(without_defaults(field.text));
    }
  }
  const std::string name = fields.empty() ? check.rule : format("{}({})", check.rule, list_of(fields, 25));
  return name + bracketed_place(check.arguments);
}

}  // namespace sluice

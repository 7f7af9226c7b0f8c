#include "suite/given_variables.h"

#include <algorithm>
#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "suite/variables.h"

namespace sluice {
namespace {

std::set<std::string> variables_with_defaults(const Node& root) {
  std::set<std::string> names;
  for (const auto& [name, value] : inline_defaults_in(root)) names.insert(name);
  if (const Node* vars = root.find("vars")) {
    for (const Node& variable : vars->children) names.insert(variable.key);
  }
  return names;
}

}  // namespace

void require_known_variables(const Node& root, const std::map<std::string, std::string>& given) {
  if (given.empty()) return;
  std::set<std::string> known = variables_with_defaults(root);
  if (std::ranges::all_of(known, [&](const std::string& name) { return given.contains(name); })) return;
  known.merge(variables_in(root));
  for (const auto& [name, value] : given) {
    if (known.contains(name)) continue;
    fail("the variable {} is given, but the suite has no ${{{}}}{}", quote(name), name,
         did_you_mean(name, {known.begin(), known.end()}));
  }
}

}  // namespace sluice

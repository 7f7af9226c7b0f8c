#include "suite/given_variables.h"

#include <set>

#include "base/fail.h"
#include "base/text.h"
#include "suite/variables.h"

namespace sluice {

void require_known_variables(const Node& root, const std::map<std::string, std::string>& given) {
  if (given.empty()) return;
  std::set<std::string> known = variables_in(root);
  if (const Node* vars = root.find("vars")) {
    for (const Node& variable : vars->children) known.insert(variable.key);
  }
  for (const auto& [name, value] : given) {
    if (known.contains(name)) continue;
    fail("the variable {} is given, but the suite has no ${{{}}}{}", quote(name), name,
         did_you_mean(name, {known.begin(), known.end()}));
  }
}

}  // namespace sluice

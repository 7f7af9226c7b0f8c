#include "suite/variables.h"

#include <algorithm>
#include <cstdlib>

#include "base/fail.h"

namespace sluice {

void expand_variables(Node& node, const std::map<std::string, std::string>& vars) {
  for (Node& child : node.children) expand_variables(child, vars);
  const bool is_sql =
      node.key == "filter" || node.key == "expression" || node.key == "satisfies" || node.key == "query";
  std::string& text = node.text;
  for (size_t at = 0; (at = text.find("${", at)) != std::string::npos;) {
    const size_t end =
        text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_", at + 2);
    if (at > 0 && text[at - 1] == '$') {
      text.erase(at++, 1);
      continue;
    }
    if (end == std::string::npos || end == at + 2 || text[end] != '}') {
      at += 2;
      continue;
    }
    const std::string name = text.substr(at + 2, end - at - 2);
    const char* value = vars.contains(name) ? vars.at(name).c_str() : std::getenv(name.c_str());
    if (value == nullptr)
      node.fail(format("${{{}}} is not set; give --var {}=VALUE, or set it in the environment", name, name));
    const bool in_quotes = is_sql && std::count(text.begin(), text.begin() + at, '\'') % 2 == 1;
    std::string inserted;
    for (const char c : std::string_view(value)) inserted.append(in_quotes && c == '\'' ? 2 : 1, c);
    text.replace(at, end + 1 - at, inserted);
    at += inserted.size();
  }
}

std::string without_variables(std::string text) {
  for (size_t at = 0; (at = text.find("${", at)) != std::string::npos; at += 3) text.insert(at, "$");
  return text;
}

}  // namespace sluice

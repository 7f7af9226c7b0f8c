#include "context/variables.h"

#include <cstdlib>

namespace sluice {

std::optional<std::string> Variables::find(const std::string& name) const {
  if (const auto given = given_.find(name); given != given_.end()) return given->second;
  if (const char* inherited = std::getenv(name.c_str())) return inherited;
  return std::nullopt;
}

}  // namespace sluice

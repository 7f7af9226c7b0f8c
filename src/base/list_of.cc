#include "base/list_of.h"

#include "base/fail.h"
#include "base/text.h"

namespace sluice {

std::string list_of(const std::vector<std::string>& names, size_t most) {
  if (names.size() <= most) return join(names, ", ");
  return format("{} and {}", join({names.begin(), names.begin() + most}, ", "), counted(names.size() - most, "other"));
}

}  // namespace sluice

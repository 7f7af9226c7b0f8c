#include "store/detours.h"

#include <filesystem>
#include <vector>

#include "base/text.h"

namespace sluice {
namespace {

bool ends_in_real_folder(const std::vector<std::string>& names) {
  if (names.empty() || names.back().empty() || names.back() == "." || names.back() == "..") return false;
  std::error_code ignored;
  return std::filesystem::is_directory(std::filesystem::symlink_status(join(names, "/"), ignored));
}

}  // namespace

std::string without_detours(const std::string& path) {
  const std::vector<std::string> names = split(path, '/');
  std::vector<std::string> kept;
  for (size_t i = 0; i < names.size(); ++i) {
    const bool leads_on = i + 1 < names.size() && !names[i + 1].empty();
    if (leads_on && names[i] == ".." && ends_in_real_folder(kept)) {
      kept.pop_back();
    } else if (!leads_on || names[i] != "." || kept.empty()) {
      kept.push_back(names[i]);
    }
  }
  // That would be standard input.
  return kept.size() == 1 && kept[0] == "-" ? path : join(kept, "/");
}

}  // namespace sluice

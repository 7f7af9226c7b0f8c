#include "suite/including_suite.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "store/folder_walk.h"
#include "suite/whole_suite.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

bool includes(const fs::path& main_file, const fs::path& part) {
  std::error_code ignored;
  if (!fs::is_regular_file(main_file, ignored)) return false;
  try {
    const WholeSuite whole = read_whole_suite(Suite::from_file(main_file));
    const auto is_part = [&](const WholeSuite::File& file) { return real_place(file.path) == part; };
    return std::ranges::any_of(whole.files | std::views::drop(1), is_part);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::optional<std::string> suite_that_includes(const std::string& path) {
  const fs::path part = real_place(path);
  for (fs::path below = part; below.has_relative_path(); below = below.parent_path()) {
    const fs::path main_file = below.parent_path() / "sluice.yaml";
    std::error_code ignored;
    if (includes(main_file, part)) return fs::proximate(main_file, ignored);
  }
  return std::nullopt;
}

}  // namespace sluice

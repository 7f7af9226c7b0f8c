#include "history/location.h"

#include <filesystem>

#include "base/fail.h"
#include "base/text.h"
#include "store/location.h"

namespace sluice {
namespace {

namespace fs = std::filesystem;

/// With links followed as far as it exists.
fs::path real_folder_of(const std::string& path) {
  std::error_code problem;
  const fs::path folder = fs::absolute(path, problem).parent_path();
  const fs::path real = fs::weakly_canonical(folder, problem);
  return problem ? folder.lexically_normal() : real;
}

/// The folder that a history's suites are named from.
fs::path home_of(const std::string& history_path) {
  const fs::path folder = fs::path(history_path).parent_path();
  return real_folder_of(folder.filename() == ".sluice" ? folder.string() : history_path);
}

}  // namespace

void require_history_path(const std::string& path) {
  const bool holds_password = hide_passwords(path) != path;
  if (is_url(path) || holds_password) fail("the history must be a local file, not {}", hide_passwords(path));
}

std::string suite_key(const std::string& suite_path, const std::string& history_path) {
  if (suite_path.empty()) return "";
  const fs::path suite = real_folder_of(suite_path) / fs::path(suite_path).filename();
  return suite.lexically_relative(home_of(history_path)).string();
}

std::optional<std::string> old_suite_key(const std::string& suite_path, const std::string& history_path) {
  std::string name = fs::path(suite_path).filename().string();
  if (name == suite_key(suite_path, history_path)) return name;
  std::error_code ignored;
  return fs::exists(home_of(history_path) / name, ignored) ? std::nullopt : std::optional(name);
}

std::string default_history_path(const std::string& suite_path) {
  return fs::path(suite_path).replace_filename(".sluice/history.db").string();
}

}  // namespace sluice

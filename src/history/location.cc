#include "history/location.h"

#include <filesystem>

#include "base/fail.h"
#include "base/passwords.h"
#include "base/text.h"
#include "store/location.h"

namespace sluice::history {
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

Location::Location(std::string place) : place_(std::move(place)) {
  if (is_postgres()) return;
  const bool holds_password = hide_passwords(place_) != place_;
  if (is_url(place_) || holds_password)
    fail("the history must be a local file or a postgresql:// URL, not {}", hide_passwords(place_));
}

Location Location::beside(const std::string& suite_path) {
  Location location("");
  location.place_ = fs::path(suite_path).replace_filename(".sluice/history.db").string();
  return location;
}

std::string Location::shown() const { return is_postgres() ? without_passwords(place_) : place_; }

bool Location::is_postgres() const { return is_postgres_url(place_); }

std::string Location::key_file() const { return is_postgres() ? "" : place_ + ".key"; }

std::string Location::suite_key(const std::string& suite_path, const std::string& suite_name) const {
  if (suite_path.empty() || (is_postgres() && !suite_name.empty())) return suite_name;
  const fs::path file_name = fs::path(suite_path).filename();
  if (is_postgres()) return escape_bad_bytes(file_name.string());
  return (real_folder_of(suite_path) / file_name).lexically_relative(home_of(place_)).string();
}

std::optional<std::string> Location::old_suite_key(const std::string& suite_path) const {
  if (is_postgres()) return std::nullopt;
  std::string name = fs::path(suite_path).filename().string();
  if (name == suite_key(suite_path, "")) return name;
  std::error_code ignored;
  return fs::exists(home_of(place_) / name, ignored) ? std::nullopt : std::optional(name);
}

std::string Location::suite_path(const std::string& key) const {
  return is_postgres() || key.empty() ? "" : (home_of(place_) / key).string();
}

}  // namespace sluice::history

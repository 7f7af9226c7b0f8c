// Where a history lies, and what it calls a suite from there.
#pragma once

#include <optional>
#include <string>

namespace sluice::history {

class Location {
 public:
  /// Throws Error for what is neither a local path nor a URL of PostgreSQL.
  explicit Location(std::string place);
  /// `.sluice/history.db` beside a suite.
  static Location beside(const std::string& suite_path);

  /// It may hold a password.
  [[nodiscard]] const std::string& place() const { return place_; }
  [[nodiscard]] std::string shown() const;
  [[nodiscard]] bool is_postgres() const;
  /// Where the key for masked values is. Empty for PostgreSQL.
  [[nodiscard]] std::string key_file() const;

  /// What the history knows a suite by. Either argument may be empty.
  ///
  /// A file knows it by its path from the history's folder, or for a history in `.sluice`, from the folder that holds
  /// that, so the two may be moved together. Workers that share PostgreSQL share no paths, so there it has a name.
  [[nodiscard]] std::string suite_key(const std::string& suite_path, const std::string& suite_name) const;
  /// The name by which version 1 knew the suite, unless that is now the key of another.
  [[nodiscard]] std::optional<std::string> old_suite_key(const std::string& suite_path) const;
  /// Where the suite of this key would be. Empty if there is no telling.
  [[nodiscard]] std::string suite_path(const std::string& key) const;

 private:
  std::string place_;
};

}  // namespace sluice::history

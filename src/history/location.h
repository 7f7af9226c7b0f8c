// Where a history lies, and what it calls a suite from there.
#pragma once

#include <optional>
#include <string>

namespace sluice {

/// Throws Error for what is no local path.
void require_history_path(const std::string& path);

/// `.sluice/history.db` beside a suite.
std::string default_history_path(const std::string& suite_path);

/// What a history knows a suite file by: its path from the history's folder, or for a history in `.sluice`, from the
/// folder that holds that. So the two may be moved together. Empty for a suite that is no file.
std::string suite_key(const std::string& suite_path, const std::string& history_path);

/// The name by which version 1 knew the suite, unless that is now the key of another.
std::optional<std::string> old_suite_key(const std::string& suite_path, const std::string& history_path);

}  // namespace sluice

#pragma once

#include <string>
#include <vector>

namespace sluice {

/// What can be typed after one of the commands.
struct CommandWords {
  struct Flag {
    /// With its two dashes.
    std::string name;
    std::string help;
  };

  std::string command;
  std::string help;
  std::vector<Flag> flags;

  [[nodiscard]] std::vector<std::string> flag_names() const;
};

/// For `bash`, `zsh` or `fish`. Throws Error for any other shell.
std::string completion_script(const std::string& shell, const std::vector<CommandWords>& commands);

}  // namespace sluice

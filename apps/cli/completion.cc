#include "base/fail.h"
#include "base/text.h"
#include "cli/command_line.h"

namespace sluice {
namespace {

std::string bash_script(const std::vector<CommandWords>& commands) {
  std::vector<std::string> names;
  std::string cases;
  for (const CommandWords& command : commands) {
    std::vector<std::string> options;
    for (const auto& entry : command.options) options.push_back(entry.first);
    names.push_back(command.command);
    cases += format("      {}) words='{}' ;;\n", command.command, join(options, " "));
  }
  return format(R"(_sluice() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} words=
  if ((COMP_CWORD == 1)); then
    words='{} --help --version'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  elif [[ ${{COMP_WORDS[1]}} == rules ]]; then
    words=$(sluice rules | grep -o '^[a-z_]*')
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _sluice sluice
)",
                join(names, " "), cases);
}

std::string fish_script(const std::vector<CommandWords>& commands) {
  const auto quoted = [](std::string_view text) {
    std::string out = "'";
    for (const char c : text) out.append(c == '\'' || c == '\\' ? "\\" : "").append(1, c);
    return out + "'";
  };
  std::string out;
  for (const CommandWords& command : commands) {
    out +=
        format("complete -c sluice -f -n __fish_use_subcommand -a {} -d {}\n", command.command, quoted(command.help));
    for (const auto& [option, help] : command.options) {
      out += format("complete -c sluice -n '__fish_seen_subcommand_from {}' -l {} -d {}\n", command.command,
                    option.substr(2), quoted(help));
    }
  }
  return out;
}

}  // namespace

std::string completion_script(const std::string& shell, const std::vector<CommandWords>& commands) {
  if (shell == "bash") return bash_script(commands);
  if (shell == "zsh") return "autoload -U +X bashcompinit && bashcompinit\n" + bash_script(commands);
  if (shell != "fish") fail("the shell must be bash, zsh or fish, not {}", quote(shell));
  return fish_script(commands);
}

}  // namespace sluice

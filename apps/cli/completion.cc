#include "cli/completion.h"

#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

std::string bash_script(const std::vector<CommandWords>& commands) {
  std::vector<std::string> names;
  std::string cases;
  for (const CommandWords& command : commands) {
    names.push_back(command.command);
    cases += format("      {}) words='{}' ;;\n", command.command, join(command.flag_names(), " "));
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
  elif [[ ${{COMP_WORDS[1]}} == token ]] && ((COMP_CWORD == 2)); then
    words='add list remove'
  fi
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _sluice sluice
)",
                join(names, " "), cases);
}

std::string fish_quoted(std::string_view text) {
  std::string out = "'";
  for (const char c : text) {
    if (c == '\'' || c == '\\') out += '\\';
    out += c;
  }
  return out + "'";
}

std::string fish_script(const std::vector<CommandWords>& commands) {
  std::string out;
  for (const CommandWords& command : commands) {
    out += format("complete -c sluice -f -n __fish_use_subcommand -a {} -d {}\n", command.command,
                  fish_quoted(command.help));
    for (const CommandWords::Flag& flag : command.flags) {
      out += format("complete -c sluice -n '__fish_seen_subcommand_from {}' -l {} -d {}\n", command.command,
                    flag.name.substr(2), fish_quoted(flag.help));
    }
  }
  return out;
}

}  // namespace

std::vector<std::string> CommandWords::flag_names() const {
  std::vector<std::string> names;
  for (const Flag& flag : flags) names.push_back(flag.name);
  return names;
}

std::string completion_script(const std::string& shell, const std::vector<CommandWords>& commands) {
  if (shell == "bash") return bash_script(commands);
  if (shell == "zsh") return "autoload -U +X bashcompinit && bashcompinit\n" + bash_script(commands);
  if (shell == "fish") return fish_script(commands);
  fail("the shell must be bash, zsh or fish, not {}", quote(shell));
}

}  // namespace sluice

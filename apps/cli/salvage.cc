#include "cli/salvage.h"

#include <functional>
#include <map>

#include "cli/option_flags.h"

namespace sluice {

CommandLine salvage(const std::vector<std::string>& arguments) {
  CommandLine line;
  OptionFlags flags;
  std::map<std::string, const Option*> switches;
  std::map<std::string, std::function<void(const std::string&)>> takers;
  takers["--format"] = [&](const std::string& name) { line.format = name; };
  takers["--suite"] = [&](const std::string& path) { line.suite = path; };
  takers["-s"] = takers["--suite"];
  for (const Option& option : all_options()) {
    if (!option.salvaged) continue;
    if (option.type == OptionType::Switch) {
      switches[flag_of(option)] = &option;
    } else {
      takers[flag_of(option)] = [&flags, &option](const std::string& text) { flags.take(option, text); };
    }
  }

  for (size_t i = 1; i < arguments.size(); ++i) {
    const std::string& argument = arguments[i];
    const size_t equals = argument.find('=');
    const std::string name = argument.substr(0, equals);
    if (switches.contains(name)) flags.take(*switches[name], "true");
    const bool takes_value = takers.contains(name);
    const bool value_follows = i + 1 < arguments.size() && !arguments[i + 1].starts_with("--");
    if (takes_value && equals != std::string::npos) {
      takers[name](argument.substr(equals + 1));
    } else if (takes_value && value_follows) {
      ++i;
      takers[name](arguments[i]);
    } else {
      line.operands.push_back(argument);
    }
  }
  line.options = flags.options;
  return line;
}

}  // namespace sluice

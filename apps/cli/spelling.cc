#include "cli/spelling.h"

#include <algorithm>
#include <variant>

#include "base/fail.h"
#include "base/text.h"
#include "cli/option_flags.h"

namespace sluice {
namespace {

constexpr std::string_view kEndOfFlags = "--";

const CommandWords& find_command(const std::string& typed, const std::vector<CommandWords>& commands) {
  std::vector<std::string> names;
  for (const CommandWords& command : commands) {
    if (command.command == typed) return command;
    names.push_back(command.command);
  }
  const bool looks_like_data = typed.find('.') != std::string::npos;
  fail("unknown command {}{}", quote(hide_passwords(typed)),
       looks_like_data ? "; to check data, write `sluice check` before it" : did_you_mean(typed, names));
}

/// A suite gives these a value, so a user may well type one.
bool is_switch_of_a_table(const std::string& flag) {
  return std::ranges::any_of(all_options(), [&](const Option& option) {
    return option.type == OptionType::Switch && std::holds_alternative<Option::TableKey>(option.target) &&
           flag_of(option) == flag;
  });
}

}  // namespace

void require_known_words(const std::vector<std::string>& arguments, const std::vector<CommandWords>& commands) {
  const CommandWords& command = find_command(arguments[0], commands);
  const std::vector<std::string> known = command.flag_names();
  for (size_t i = 1; i < arguments.size() && arguments[i] != kEndOfFlags; ++i) {
    const std::string name = arguments[i].substr(0, arguments[i].find('='));
    const bool is_flag = name.starts_with("--") && name.find(' ') == std::string::npos;
    if (is_flag && std::ranges::find(known, name) == known.end())
      fail("`sluice {}` has no option {}{}", command.command, name, did_you_mean(name, known));
  }
}

std::vector<std::string> with_switch_values_joined(const std::vector<std::string>& arguments) {
  const auto end_of_flags = std::ranges::find(arguments, kEndOfFlags);
  std::vector<std::string> joined;
  for (auto argument = arguments.begin(); argument != end_of_flags; ++argument) {
    const bool is_truth = *argument == "true" || *argument == "false";
    if (is_truth && !joined.empty() && is_switch_of_a_table(joined.back())) {
      joined.back() += "=" + *argument;
    } else {
      joined.push_back(*argument);
    }
  }
  joined.insert(joined.end(), end_of_flags, arguments.end());
  return joined;
}

}  // namespace sluice

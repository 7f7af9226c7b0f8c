#include "cli/option_flags.h"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <variant>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"

namespace sluice {
namespace {

/// Reads a flag's text into a member of Options, of whichever type that is.
struct MemberReader {
  void read(bool& member) const { member = text == "true"; }
  void read(std::string& member) const { member = text; }
  void read(unsigned& member) const { member = small_number(); }
  void read(std::optional<int>& member) const { member = small_number(); }
  void read(std::optional<int64_t>& member) const { member = whole_number(flag_of(option), text); }

  void read(std::vector<std::string>& member) const {
    const bool is_list = option.type == OptionType::Fields || option.type == OptionType::Words;
    const std::vector<std::string> items = is_list ? fields_in(text) : std::vector{text};
    member.insert(member.end(), items.begin(), items.end());
  }

  void read(std::map<std::string, std::string>& member) const {
    const size_t equals = text.find('=');
    if (equals == std::string::npos) fail("{} takes {}", flag_of(option), option.value_name);
    member[text.substr(0, equals)] = text.substr(equals + 1);
  }

  /// One that is too great stays too great, for the run to refuse in its own words.
  [[nodiscard]] int small_number() const {
    return static_cast<int>(std::min<int64_t>(whole_number(flag_of(option), text), std::numeric_limits<int>::max()));
  }

  const Option& option;
  const std::string& text;
};

}  // namespace

std::vector<std::string> fields_in(const std::string& list) {
  std::vector<std::string> fields;
  for (const std::string& field : split(list, ',')) fields.emplace_back(trim(field));
  return fields;
}

std::string flag_of(const Option& option) {
  std::string name(option.name);
  std::ranges::replace(name, '_', '-');
  return "--" + name;
}

int64_t whole_number(const std::string& flag, const std::string& text) {
  Node node = Node::scalar(text);
  node.key = flag;
  return static_cast<int64_t>(node.as_count());
}

int64_t serial_number(const std::string& flag, const std::string& text) {
  return whole_number(flag, text.starts_with('#') ? text.substr(1) : text);
}

void OptionFlags::take(const Option& option, const std::string& text) {
  if (const auto* setting = std::get_if<Option::TableKey>(&option.target)) {
    take_setting(option, *setting, text);
  } else if (const auto* check = std::get_if<Option::CheckArgument>(&option.target)) {
    take_argument(option, *check, text);
  } else {
    const MemberReader reader{option, text};
    std::visit([&](auto member) { reader.read(options.*member); }, std::get<OptionMember>(option.target));
  }
}

void OptionFlags::take_setting(const Option& option, const Option::TableKey& setting, const std::string& text) {
  std::string& stored = options.settings[std::string(setting.key)];
  const bool uses_add_up = option.type == OptionType::WordsByField || option.type == OptionType::WordByField;
  stored = uses_add_up && !stored.empty() ? stored + "," + text : text;
}

void OptionFlags::take_argument(const Option& option, const Option::CheckArgument& check, const std::string& text) {
  const std::string rule(check.rule);
  if (check.argument.empty()) {
    SLUICE_ASSERT(option.type == OptionType::Fields);
    whole_checks_.emplace_back(rule).add("fields", fields_in(text));
    return;
  }
  const bool is_count = option.type == OptionType::Count;
  const std::string value = is_count ? std::to_string(whole_number(flag_of(option), text)) : text;
  const auto begun = std::ranges::find(joint_checks_, rule, &CheckSpec::rule);
  CheckSpec& spec = begun != joint_checks_.end() ? *begun : joint_checks_.emplace_back(rule);
  spec.add(check.argument, value);
}

std::vector<std::string> OptionFlags::checks() const {
  std::vector<std::string> entries;
  for (const CheckSpec& spec : whole_checks_) entries.push_back(write_check(spec));
  for (const CheckSpec& spec : joint_checks_) entries.push_back(write_check(spec));
  return entries;
}

}  // namespace sluice

#include "suite/overrides.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "suite/check_id.h"
#include "suite/rules/catalogue.h"

namespace sluice {
namespace {

std::optional<CheckSpec> read_if_sound(const Node& entry) {
  try {
    return read_check(entry);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string text_of(const CheckSpec& check, std::string_view key, const std::string& usual = "") {
  const Node* argument = check.arguments.find(key);
  return argument != nullptr ? argument->text : usual;
}

std::string what_is_measured_by(CheckSpec check) {
  std::erase_if(check.arguments.children, [](const Node& argument) { return argument.key == "name"; });
  return subject_of(check, {});
}

std::map<std::string, std::string> limits_of(const CheckSpec& check) {
  const Rule& rule = find_rule(check.rule);
  std::map<std::string, std::string> limits;
  for (const Node& argument : check.arguments.children) {
    const Parameter* parameter = find_parameter(rule, argument.key);
    if (parameter != nullptr && parameter->role == Parameter::Role::Threshold) limits[argument.key] = argument.text;
  }
  return limits;
}

/// Of two checks that measure the same.
bool restates(const CheckSpec& nearer, const CheckSpec& further) {
  if (!text_of(nearer, "name").empty() && !text_of(further, "name").empty()) return false;
  const std::map<std::string, std::string> own = limits_of(nearer);
  const std::map<std::string, std::string> given = limits_of(further);
  if (own == given) return true;
  const auto agree_on = [&](std::string_view key, const std::string& usual) {
    return lower(text_of(nearer, key, usual)) == lower(text_of(further, key, usual));
  };
  return agree_on("on_fail", "fail") && agree_on("enabled", "true") &&
         std::ranges::all_of(given, [&](const auto& limit) { return own.contains(limit.first); });
}

}  // namespace

Overrides::Overrides(const std::vector<Node>& entries) {
  for (const Node& entry : entries) {
    const std::optional<CheckSpec> check = read_if_sound(entry);
    if (!check) continue;
    by_subject_.emplace(what_is_measured_by(*check), *check);
    if (const std::string name = text_of(*check, "name"); !name.empty()) named_.emplace(check->rule, name);
  }
}

bool Overrides::replace(const Node& entry) const {
  const std::optional<CheckSpec> further = by_subject_.empty() ? std::nullopt : read_if_sound(entry);
  if (!further) return false;
  if (named_.contains({further->rule, text_of(*further, "name")})) return true;
  const auto [first, last] = by_subject_.equal_range(what_is_measured_by(*further));
  return std::any_of(first, last, [&](const auto& nearer) { return restates(nearer.second, *further); });
}

}  // namespace sluice

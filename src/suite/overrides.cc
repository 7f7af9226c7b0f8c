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

bool is_tolerance(const std::string& key) { return key == "coverage" || key == "max_failed_rows"; }

/// Its bounds and the like.
std::map<std::string, std::string> limits_of(const CheckSpec& check) {
  const Rule& rule = find_rule(check.rule);
  std::map<std::string, std::string> limits;
  for (const Node& argument : check.arguments.children) {
    const Parameter* parameter = find_parameter(rule, argument.key);
    if (parameter != nullptr && parameter->role == Parameter::Role::Threshold && !is_tolerance(argument.key))
      limits[argument.key] = argument.text;
  }
  return limits;
}

bool is_as_lenient(const CheckSpec& one, const CheckSpec& other) {
  const auto agree_on = [&](std::string_view key, const std::string& usual = "") {
    return lower(text_of(one, key, usual)) == lower(text_of(other, key, usual));
  };
  return agree_on("on_fail", "fail") && agree_on("enabled", "true") && agree_on("coverage") &&
         agree_on("max_failed_rows");
}

/// Of two checks that measure the same.
bool restates(const CheckSpec& nearer, const CheckSpec& further) {
  if (const std::string name = text_of(nearer, "name"); !name.empty()) return name == text_of(further, "name");
  const std::map<std::string, std::string> own = limits_of(nearer);
  const std::map<std::string, std::string> given = limits_of(further);
  const auto is_restated = [&](const auto& limit) { return own.contains(limit.first); };
  if (own == given) return true;
  return !given.empty() && is_as_lenient(nearer, further) && std::ranges::all_of(given, is_restated);
}

}  // namespace

Overrides::Overrides(const std::vector<Node>& entries) {
  for (const Node& entry : entries) {
    const std::optional<CheckSpec> check = read_if_sound(entry);
    if (!check) continue;
    by_subject_.emplace(what_is_measured_by(*check), *check);
    // A name alone switches nothing off, since a check that does not run must still say which masks it shares.
    const std::string name = text_of(*check, "name");
    if (!name.empty() && check->arguments.find("enabled") == nullptr) named_.emplace(check->rule, name);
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

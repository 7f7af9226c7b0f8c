#include "suite/lint_check.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "base/fail.h"
#include "suite/enabled.h"
#include "suite/rules/catalogue.h"
#include "suite/to_filter.h"

namespace sluice {
namespace {

/// What is tried for a variable with no value. A check is at fault only if it fails in the same way with each.
constexpr std::array kStandIns = {"VARIABLE", "1", "0",       "true",     "1d", "2026-01-01",
                                  "a.b",      "=", "integer", "SELECT 1", ""};

std::string stand_in_for(const Parameter& parameter, size_t trial) {
  using enum Parameter::Type;
  if (parameter.type == Count || parameter.type == Share) return trial % 2 == 0 ? "1" : "0";
  if (parameter.type == Boolean) return trial % 2 == 0 ? "true" : "false";
  if (parameter.type == Choice) return parameter.choices[trial % parameter.choices.size()];
  return kStandIns.at(trial);
}

CheckSpec with_stand_ins(CheckSpec spec, const VariableValues& values, size_t trial) {
  const Rule& rule = find_rule(spec.rule);
  for (Node& argument : spec.arguments.children) {
    VariableValues own;
    for (const std::string& name : unset_variables_in(argument, values))
      own[name] = stand_in_for(*find_parameter(rule, argument.key), trial);
    own.insert(values.begin(), values.end());
    expand_from(argument, own);
  }
  return spec;
}

/// With one error at most.
LintedCheck try_to_build(CheckSpec spec, const std::vector<std::string>& masked) {
  try {
    Check check = build_check(std::move(spec), {}, masked);
    is_enabled(check.spec.arguments, {});
    return {.built = std::move(check)};
  } catch (const Error& error) {
    return {.errors = {error.what()}};
  }
}

/// An error for each.
std::vector<std::string> unknown_keys_in(const CheckSpec& spec, const std::vector<std::string>& masked) {
  const Rule& rule = find_rule(spec.rule);
  const auto is_unknown = [&](const Node& argument) { return find_parameter(rule, argument.key) == nullptr; };
  std::vector<std::string> errors;
  const std::vector<Node>& arguments = spec.arguments.children;
  // Each is refused before anything else is looked at, beside the names that may make it a masked value.
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!is_unknown(arguments[i])) continue;
    CheckSpec with_it_first = spec;
    std::swap(with_it_first.arguments.children[0], with_it_first.arguments.children[i]);
    errors.push_back(try_to_build(std::move(with_it_first), masked).errors.at(0));
  }
  return errors;
}

/// Up to where it starts to repeat the check.
std::string gist_of(const std::string& error) { return error.substr(0, error.find_first_of("\"'")); }

LintedCheck lint_with_stand_ins(const CheckSpec& spec, const VariableValues& values,
                                const std::vector<std::string>& masked) {
  std::set<std::string> gists;
  for (size_t trial = 0; trial < kStandIns.size(); ++trial) {
    const LintedCheck tried = try_to_build(with_stand_ins(spec, values, trial), {});
    if (tried.built) return {};
    gists.insert(gist_of(tried.errors[0]));
  }
  const auto may_be_the_cause = [&](const Node& argument) {
    const bool is_sql = is_filter_key(argument.key) || argument.key == "expression";
    return !is_sql && !unset_variables_in(argument, values).empty() &&
           gists.begin()->find(format("`{}`", argument.key)) != std::string::npos;
  };
  if (gists.size() > 1 || std::ranges::any_of(spec.arguments.children, may_be_the_cause)) return {};
  // A variable may name a masked field, and every text mentions an empty name.
  const std::vector<std::string> may_be_masked = masked.empty() ? masked : std::vector<std::string>{""};
  return try_to_build(with_stand_ins(spec, values, 0), may_be_masked);
}

}  // namespace

LintedCheck lint_check(CheckSpec spec, const VariableValues& values, const std::vector<std::string>& masked) {
  const bool has_unset = !unset_variables_in(spec.arguments, values).empty();
  if (!has_unset) expand_from(spec.arguments, values);
  const bool may_name_masked = has_unset && !masked.empty();
  LintedCheck linted{.errors = unknown_keys_in(spec, may_name_masked ? std::vector<std::string>{""} : masked)};
  // What is missing without them is most likely what they were meant to be.
  if (!linted.errors.empty()) return linted;
  return has_unset ? lint_with_stand_ins(spec, values, masked) : try_to_build(std::move(spec), masked);
}

}  // namespace sluice

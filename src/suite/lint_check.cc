#include "suite/lint_check.h"

#include <algorithm>
#include <array>
#include <optional>
#include <set>
#include <utility>

#include "base/fail.h"
#include "suite/check.h"
#include "suite/enabled.h"
#include "suite/rules/catalogue.h"
#include "suite/to_filter.h"

namespace sluice {
namespace {

/// What is tried for a variable with no value. A check is at fault only if it fails in the same way with each.
constexpr std::array kStandIns = {"VARIABLE", "1", "0", "true", "1d", "2026-01-01", "a.b", "=", "integer", ""};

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

/// Nothing if it can be built, and `tables` then gains those that it names.
std::optional<std::string> error_of(CheckSpec spec, const std::vector<std::string>& masked,
                                    std::vector<std::string>& tables) {
  try {
    const Check check = build_check(std::move(spec), {}, masked);
    is_enabled(check.spec.arguments, {});
    for (const Measure& measure : check.claim.measures)
      std::ranges::copy(measure.table_names(), std::back_inserter(tables));
    return std::nullopt;
  } catch (const Error& error) {
    return error.what();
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
    std::vector<std::string> tables;
    errors.push_back(error_of(std::move(with_it_first), masked, tables).value());
  }
  return errors;
}

/// Up to where it starts to repeat the check.
std::string gist_of(const std::string& error) { return error.substr(0, error.find_first_of("\"'")); }

LintedCheck lint_with_stand_ins(const CheckSpec& spec, const VariableValues& values,
                                const std::vector<std::string>& masked) {
  LintedCheck linted;
  const Node* table = spec.arguments.find("table");
  if (table != nullptr && table->is_scalar() && !may_hold_variables(*table)) linted.tables.push_back(table->text);
  std::vector<std::string> tables;
  std::set<std::string> gists;
  for (size_t trial = 0; trial < kStandIns.size(); ++trial) {
    const std::optional<std::string> error = error_of(with_stand_ins(spec, values, trial), {}, tables);
    if (!error) return linted;
    gists.insert(gist_of(*error));
  }
  const auto may_be_the_cause = [&](const Node& argument) {
    const bool is_sql = is_filter_key(argument.key) || argument.key == "expression";
    return !is_sql && !unset_variables_in(argument, values).empty() &&
           gists.begin()->find(format("`{}`", argument.key)) != std::string::npos;
  };
  if (gists.size() > 1 || std::ranges::any_of(spec.arguments.children, may_be_the_cause)) return linted;
  // A variable may name a masked field, and every text mentions an empty name.
  const std::vector<std::string> may_be_masked = masked.empty() ? masked : std::vector<std::string>{""};
  linted.errors.push_back(error_of(with_stand_ins(spec, values, 0), may_be_masked, tables).value());
  return linted;
}

}  // namespace

LintedCheck lint_check(CheckSpec spec, const VariableValues& values, const std::vector<std::string>& masked) {
  const bool has_unset = !unset_variables_in(spec.arguments, values).empty();
  if (!has_unset) expand_from(spec.arguments, values);
  const bool may_name_masked = has_unset && !masked.empty();
  LintedCheck linted{.errors = unknown_keys_in(spec, may_name_masked ? std::vector<std::string>{""} : masked)};
  // What is missing without them is most likely what they were meant to be.
  if (!linted.errors.empty()) return linted;
  if (has_unset) return lint_with_stand_ins(spec, values, masked);
  if (const std::optional<std::string> error = error_of(std::move(spec), masked, linted.tables))
    linted.errors.push_back(*error);
  return linted;
}

}  // namespace sluice

#include <algorithm>

#include "suite/rules/rule.h"

namespace sluice {

#define RULE(name) Rule name##_rule();
#include "suite/rules/catalogue.def"
#undef RULE

const std::vector<Rule>& all_rules() {
  static const std::vector<Rule> rules = {
#define RULE(name) name##_rule(),
#include "suite/rules/catalogue.def"
#undef RULE
  };
  return rules;
}

const Rule& find_rule(std::string_view name) {
  std::vector<std::string> names;
  for (const Rule& rule : all_rules()) {
    if (rule.name == name) return rule;
    names.emplace_back(rule.name);
  }
  fail("unknown rule {}{}", quote(name), did_you_mean(name, names));
}

bool Rule::has_short_form() const {
  return std::ranges::count(parameters, Parameter::Required, &Parameter::need) == 1 &&
         parameters[0].need == Parameter::Required;
}

std::vector<Parameter> Rule::all_parameters() const {
  using enum Parameter::Type;
  std::vector<Parameter> all = parameters;
  const auto add = [&](std::string_view key, Parameter::Type type, std::string_view help,
                       std::vector<std::string> choices = {}) {
    all.push_back({key, type, Parameter::Optional, help, std::move(choices)});
  };
  add("name", Text, "What reports call the check. The default is `rule(a, b)`.");
  add("description", Text, "Why the check is there. Reports show it.");
  add("filter", Text, "A SQL predicate. Only the rows where it is true are asserted.");
  add("on_fail", Choice, "`fail` closes the gate, `warn` only reports, and `quarantine` sets the failing rows aside.",
      {"fail", "warn", "quarantine"});
  add("require_rows", Boolean,
      "Fail, rather than warn, when no row is asserted. `false` lets a filter miss by case or space alone.");
  if (scope == Scope::Table) return all;
  add("coverage", Share, "The least share of asserted rows that must pass, as `0.995` or `99.5%`.");
  add("max_failed_rows", Count, "The most rows that may fail.");
  if (scope == Scope::Row)
    add("anomaly_message_field", Field, "A column whose value becomes a Record Anomaly's message.");
  return all;
}

}  // namespace sluice

#include "suite/rules/catalogue.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/assert.h"
#include "suite/unknown_keys.h"

namespace sluice {
namespace {

using Parameters = std::vector<Parameter>;

Parameter wording(std::string_view name, Parameter::Type type, std::string_view help) {
  return {.name = name, .type = type, .need = Parameter::Optional, .help = help, .role = Parameter::Role::Wording};
}

Parameters keys_of_any_check() {
  using enum Parameter::Type;
  return {
      {"name", Text, Parameter::Optional, "What reports call the check. The default is `rule(a, b)`."},
      wording("description", Text, "Why the check is there. Reports show it."),
      wording("owner", Text, "Who answers for the check, if not the table's owner."),
      wording("tags", Texts, "Words by which `--select` and a channel of `notify` can pick it, besides its table's."),
      wording("enabled", Boolean, "`false` keeps the check from running. Reports say so, and it keeps its past."),
      {"filter", Text, Parameter::Optional, "A SQL predicate. Only the rows where it is true are asserted."},
      {.name = "on_fail",
       .type = Choice,
       .need = Parameter::Optional,
       .help = "`fail` closes the gate, `warn` only reports, and `quarantine` sets the failing rows aside.",
       .choices = {"fail", "warn", "quarantine"},
       .role = Parameter::Role::Action},
      threshold("require_rows", Boolean,
                "Fail, rather than warn, when no row is asserted. `false` lets a filter miss by case or space alone.")};
}

Parameters keys_of_checks_that_count_rows() {
  using enum Parameter::Type;
  Parameters keys = keys_of_any_check();
  keys.push_back(
      threshold("coverage", Share, "The least share of asserted rows that must pass, as `0.995` or `99.5%`."));
  keys.push_back(threshold("max_failed_rows", Count, "The most rows that may fail."));
  return keys;
}

Parameters keys_of_row_checks() {
  using enum Parameter::Type;
  Parameters keys = keys_of_checks_that_count_rows();
  keys.push_back(wording("anomaly_message_field", Field, "A column whose value becomes a Record Anomaly's message."));
  return keys;
}

/// For a rule that asserts no rows of its check's table, as a query with its own WHERE does not.
Parameters keys_of_queries() {
  Parameters keys = keys_of_any_check();
  std::erase_if(keys, [](const Parameter& key) { return key.name == "filter" || key.name == "require_rows"; });
  return keys;
}

/// A figure that is unusual need not be wrong, so a monitor only warns unless it is told to do more.
Parameters keys_of_monitors() {
  Parameters keys = keys_of_any_check();
  std::erase_if(keys, [](const Parameter& key) { return key.name == "require_rows"; });
  Parameter& on_fail = *std::ranges::find(keys, "on_fail", &Parameter::name);
  on_fail.help = "`warn` only reports, and `fail` closes the gate.";
  on_fail.choices = {"warn", "fail"};
  return keys;
}

const Parameters& common_keys(const Rule& rule) {
  static const Parameters of_monitor = keys_of_monitors();
  static const Parameters of_query = keys_of_queries();
  static const Parameters of_row = keys_of_row_checks();
  static const Parameters of_key = keys_of_checks_that_count_rows();
  static const Parameters of_table = keys_of_any_check();
  switch (rule.scope) {
    case Rule::Scope::Row:
      return of_row;
    case Rule::Scope::Key:
      return of_key;
    case Rule::Scope::Table:
      if (rule.name == "monitor") return of_monitor;
      return rule.name == "sql" || rule.name == "expect_every" ? of_query : of_table;
  }
  unreachable();
}

const Parameters& keys_of_groups(const Rule& rule) {
  static const Parameters none;
  static const Parameters keys = {
      {"group_by", Parameter::Type::Fields, Parameter::Optional,
       "Columns whose values make groups of rows. The check must hold in each group."},
      {"groups_from", Parameter::Type::Texts, Parameter::Optional,
       "For each of those, a column of another table, as `countries.code`. Each group that it lists must have rows."}};
  return rule.takes_groups ? keys : none;
}

template <typename Item>
const Item* find_by_name(const std::vector<Item>& items, std::string_view name) {
  const auto found = std::ranges::find(items, name, &Item::name);
  return found != items.end() ? &*found : nullptr;
}

}  // namespace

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

bool is_rule(std::string_view name) { return find_by_name(all_rules(), name) != nullptr; }

const Rule& find_rule(std::string_view name) {
  if (const Rule* rule = find_by_name(all_rules(), name)) return *rule;
  std::vector<std::string> names;
  for (const Rule& rule : all_rules()) names.emplace_back(rule.name);
  fail("unknown rule {}{}", quote(name), offer_word(name, names));
}

const Parameter* find_parameter(const Rule& rule, std::string_view name) {
  for (const Parameters* keys : {&rule.parameters, &keys_of_groups(rule), &common_keys(rule)}) {
    if (const Parameter* found = find_by_name(*keys, name)) return found;
  }
  return nullptr;
}

bool Rule::has_short_form() const {
  return std::ranges::count(parameters, Parameter::Required, &Parameter::need) == 1 &&
         parameters[0].need == Parameter::Required;
}

std::vector<Parameter> Rule::all_parameters() const {
  Parameters all = parameters;
  for (const Parameters* keys : {&keys_of_groups(*this), &common_keys(*this)})
    all.insert(all.end(), keys->begin(), keys->end());
  return all;
}

}  // namespace sluice

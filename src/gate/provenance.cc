#include "gate/provenance.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <span>

#include "base/digest.h"
#include "base/passwords.h"
#include "history/secrets.h"
#include "plan/masks.h"
#include "plan/shared_masks.h"
#include "store/location.h"
#include "suite/check.h"
#include "suite/variables.h"
#include "suite/whole_suite.h"
#include "value/time.h"

namespace sluice {
namespace {

bool is_named_as_a_secret(const std::string& name) {
  constexpr std::array kWords = {"pass", "pwd", "secret", "token",     "key",    "credential",
                                 "auth", "dsn", "hook",   "signature", "private"};
  return std::ranges::any_of(
      kWords, [folded = lower(name)](const char* word) { return folded.find(word) != std::string::npos; });
}

/// Those that stand for a password, or for a masked partition's value.
void add_hidden_in_location(const Node& node, const std::vector<std::string>& masked, std::set<std::string>& names) {
  for (const std::string& name : variables_in(node)) {
    const std::string shown = shown_location(without_passwords(without_defaults(node.text)), masked);
    if (shown.find(format("${{{}}}", name)) == std::string::npos) names.insert(name);
  }
}

/// The variables that the suite uses where it would keep a secret or a masked value.
void add_used_as_secrets(const Node& node, const std::vector<std::string>& masked, std::set<std::string>& names) {
  if (!may_hold_variables(node)) return;
  const auto add_if_masked = [&](const Node& part) {
    // A query can reach a masked field without its name.
    const bool may_query_masked = part.find("sql") != nullptr && !masked.empty();
    if (may_query_masked || mentions_any(part, masked)) names.merge(variables_in(part));
  };
  if (node.key == "checks" && node.is_list()) {
    std::ranges::for_each(node.children, add_if_masked);
  } else if (node.key == "query" && node.is_scalar()) {
    add_if_masked(node);
  } else if (node.is_scalar()) {
    add_hidden_in_location(node, masked, names);
  } else {
    for (const Node& child : node.children) add_used_as_secrets(child, masked, names);
  }
}

std::span<const Node> vars_of(const Node& root) {
  const Node* vars = root.find("vars");
  return vars != nullptr ? std::span(vars->children) : std::span<const Node>();
}

/// With those that such a variable is made from.
std::set<std::string> variables_used_as_secrets(const Node& root, const std::vector<std::string>& masked) {
  std::set<std::string> names;
  add_used_as_secrets(root, masked, names);
  for (const char* key : {"notify", "history"}) {
    if (const Node* node = root.find(key)) names.merge(variables_in(*node));
  }
  const Masks masks(masked);
  for (const Node& variable : vars_of(root) | std::views::reverse) {
    if (names.contains(variable.key) || is_named_as_a_secret(variable.key) || masks.touches(variable.key))
      names.merge(variables_in(variable));
  }
  return names;
}

/// Those of `vars`, and then those that are written where a variable is used.
VariableValues with_every_default(const Node& root, VariableValues values) {
  try {
    values = with_defaults(root, values);
  } catch (const Error&) {
    // Then none of them has been used.
    return values;
  }
  values.merge(inline_defaults_in(root));
  return values;
}

const Node* root_if_readable(const ParsedSuite& suite) {
  try {
    return &suite.partial_root();
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace

std::map<std::string, std::vector<std::string>> masks_if_readable(const Node& root, const Variables& variables) {
  try {
    return masks_by_table(root, variables);
  } catch (const Error&) {
    return {};
  }
}

RecordedVariables variables_to_record(const Node& root, const Options& options,
                                      const std::map<std::string, std::vector<std::string>>& masks_of_tables) {
  RecordedVariables recorded;
  VariableValues values = options.vars;
  for (const std::string& name : variables_in(root)) {
    const std::optional<std::string> inherited = Variables().find(name);
    if (inherited && values.emplace(name, *inherited).second) recorded.secrets[name] = *inherited;
  }
  values = with_every_default(root, std::move(values));
  if (values.empty()) return recorded;

  std::vector<std::string> masked = options.mask;
  for (const auto& [table, fields] : masks_of_tables) masked.insert(masked.end(), fields.begin(), fields.end());
  const std::set<std::string> used_as_secrets = variables_used_as_secrets(root, masked);
  const Masks masks(masked);
  for (const auto& [name, value] : values) {
    const bool holds_what_is_hidden = shown_location(value, masked) != escape_bad_bytes(value);
    const bool is_secret =
        used_as_secrets.contains(name) || is_named_as_a_secret(name) || masks.touches(name) || holds_what_is_hidden;
    if (is_secret) recorded.secrets[name] = value;
    if (!options.vars.contains(name)) continue;
    recorded.given.emplace_back(name, is_secret ? Cell{Cell::Kind::Masked, std::string(kMasked)}
                                                : Cell{Cell::Kind::Text, escape_bad_bytes(value)});
  }
  for (const Node& variable : vars_of(root)) {
    const auto is_secret = [&](const std::string& name) { return recorded.secrets.contains(name); };
    if (values.contains(variable.key) && std::ranges::any_of(variables_in(variable), is_secret))
      recorded.secrets[variable.key] = values.at(variable.key);
  }
  return recorded;
}

Result without_secrets_of(const Suite& suite, const Options& options, Result result) {
  const ParsedSuite parsed(suite);
  const Node* root = root_if_readable(parsed);
  // No variable has been expanded in a suite that is not YAML.
  if (root == nullptr) return result;
  const auto masks = masks_if_readable(*root, Variables(options.vars));
  return history::without_secrets(std::move(result), variables_to_record(*root, options, masks).secrets);
}

std::string digest_of(const ParsedSuite& suite) {
  std::string text = suite.suite().yaml;
  for (const WholeSuite::File& file : suite.whole().files | std::views::drop(1)) text += "\n---\n" + file.text;
  for (const std::string& check : suite.suite().extra_checks) text += "\n" + check;
  return stable_digest(text);
}

double seconds_since(const Value& start) {
  const auto milliseconds = (clock_now().exact - start.exact) / 1'000'000;
  return static_cast<double>(milliseconds) / 1000;
}

}  // namespace sluice

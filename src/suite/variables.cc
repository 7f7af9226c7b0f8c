#include "suite/variables.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/assert.h"
#include "base/fail.h"
#include "base/limits.h"
#include "base/suggest.h"
#include "base/text.h"
#include "suite/sql_builder.h"
#include "suite/to_filter.h"

namespace sluice {
namespace {

constexpr std::string_view kOpening = "${";
constexpr std::string_view kBeforeDefault = ":-";
constexpr std::string_view kNameLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

/// A `${NAME}` or a `${NAME:-default}`.
struct Use {
  std::string name;
  std::optional<std::string> usual;
  /// Of its spelling.
  size_t size = 0;
};

/// Text as it was written, and the variable that follows it, if one does.
struct Piece {
  std::string written;
  std::optional<Use> variable;
};

/// The one that the text starts with, or nothing if its `${` is not followed by one.
std::optional<Use> leading_variable(std::string_view text) {
  SLUICE_ASSERT(text.starts_with(kOpening));
  const size_t name_end = text.find_first_not_of(kNameLetters, kOpening.size());
  if (name_end == std::string_view::npos || name_end == kOpening.size()) return std::nullopt;
  Use use{.name = std::string(text.substr(kOpening.size(), name_end - kOpening.size())), .size = name_end + 1};
  if (text[name_end] == '}') return use;
  if (!text.substr(name_end).starts_with(kBeforeDefault)) return std::nullopt;
  const size_t start = name_end + kBeforeDefault.size();
  const size_t end = text.find('}', start);
  if (end == std::string_view::npos) return std::nullopt;
  use.usual = text.substr(start, end - start);
  use.size = end + 1;
  return use;
}

/// `escape` is what each `$${` becomes.
std::vector<Piece> pieces_of(std::string_view text, std::string_view escape = kOpening) {
  std::vector<Piece> pieces(1);
  for (size_t at = text.find(kOpening); at != std::string_view::npos; at = text.find(kOpening)) {
    std::string_view before = text.substr(0, at);
    text.remove_prefix(at);
    const bool is_escaped = before.ends_with('$');
    if (is_escaped) before.remove_suffix(1);
    pieces.back().written += before;
    if (std::optional<Use> use = is_escaped ? std::nullopt : leading_variable(text)) {
      text.remove_prefix(use->size);
      pieces.back().variable = std::move(use);
      pieces.emplace_back();
    } else {
      text.remove_prefix(kOpening.size());
      pieces.back().written += is_escaped ? escape : kOpening;
    }
  }
  pieces.back().written += text;
  return pieces;
}

void add_uses(const Node& node, std::vector<Use>& uses) {
  if (node.text.find(kOpening) != std::string::npos) {
    for (Piece& piece : pieces_of(node.text)) {
      if (piece.variable) uses.push_back(std::move(*piece.variable));
    }
  }
  for (const Node& child : node.children) add_uses(child, uses);
}

std::vector<Use> uses_in(const Node& node) {
  std::vector<Use> uses;
  add_uses(node, uses);
  return uses;
}

/// The key, which no variable can have, under which one of a suite's `vars` has the name of the variable that it lacks.
std::string key_of_lack(const std::string& name) { return name + " lacks"; }

/// Likewise, for what to offer in place of a variable that is not set.
std::string key_of_offer(const std::string& name) { return name + " offer"; }

std::string value_of(const Use& use, const Variables& vars, const Node& node) {
  if (use.usual && use.usual->find(kOpening) != std::string::npos)
    node.fail(format("the default of ${{{}}} cannot hold a variable; define it under `vars` instead", use.name));
  const std::optional<std::string> value = vars.find(use.name);
  // As in a shell, the default stands for an empty value too.
  if (use.usual && value.value_or("").empty()) return *use.usual;
  if (value) return *value;
  const std::string lacked = vars.find(key_of_lack(use.name)).value_or(use.name);
  node.fail(format("${{{0}}} is not set; give --var {0}=VALUE, or set it in the environment{1}", lacked,
                   vars.find(key_of_offer(lacked)).value_or("")));
}

std::string expand_in_text(const Node& node, const Variables& vars) {
  std::string text;
  for (const auto& [written, variable] : pieces_of(node.text)) {
    text += written;
    if (variable) text += value_of(*variable, vars, node);
  }
  return text;
}

std::string expand_in_sql(const Node& node, const Variables& vars, SqlReader reader) {
  SqlBuilder sql(reader);
  for (const auto& [written, variable] : pieces_of(node.text)) {
    sql.add_written(written);
    if (!variable) continue;
    if (sql.in_comment()) {
      sql.add_written(format("${{{}}}", variable->name));
      continue;
    }
    const bool is_safe = sql.add_value(value_of(*variable, vars, node));
    if (!is_safe) {
      node.fail(
          format("the value of ${{{0}}} could change how the rest of `{1}` is read: outside quotes it must not leave a "
                 "quote or a comment open, between dollar quotes or brackets it must not hold their mark, and in a "
                 "query for a `driver` it must not hold a backslash",
                 variable->name, node.key));
    }
  }
  return sql.text();
}

void add_offers(const std::set<std::string>& unset, VariableValues& values) {
  // Each is compared with each.
  constexpr size_t kMostPairs = 10'000;
  if (unset.size() * values.size() > kMostPairs) return;
  std::vector<std::string> names;
  for (const auto& [name, value] : values) names.push_back(name);
  for (const std::string& name : unset) values[key_of_offer(name)] = offer_near_name(name, names);
}

}  // namespace

void expand_variables(Node& node, const Variables& vars, SqlReader of_query) {
  for (Node& child : node.children) expand_variables(child, vars, of_query);
  if (node.text.find(kOpening) == std::string::npos) return;
  if (node.key == "query" || node.key == "sql") {
    node.text = expand_in_sql(node, vars, of_query);
  } else if (is_filter_key(node.key) || node.key == "expression" || node.key == "satisfies") {
    node.text = expand_in_sql(node, vars, SqlReader::Sluice);
  } else {
    node.text = expand_in_text(node, vars);
  }
}

std::optional<Node> expanded_entry(const Node& keys, std::string_view key, const Variables& vars) {
  const Node* written = keys.find(key);
  if (written == nullptr) return std::nullopt;
  Node node = *written;
  expand_variables(node, vars);
  return node;
}

Variables variables_of_suite(const Node& root, const Variables& given) {
  const Node* vars = root.find("vars");
  const std::span<const Node> defined = vars != nullptr ? std::span(vars->children) : std::span<const Node>();
  std::set<std::string> names = variables_in(root);
  for (const Node& variable : defined) names.insert(variable.key);
  VariableValues values;
  for (const std::string& name : names) {
    if (const std::optional<std::string> value = given.find(name)) values[name] = *value;
  }
  values = with_defaults(root, std::move(values));
  add_offers(unset_variables_in(root, values), values);
  for (const Node& variable : defined) {
    const std::set<std::string> unset = unset_variables_in(variable, values);
    if (unset.empty()) continue;
    const std::string& lacked = *unset.begin();
    const auto further = values.find(key_of_lack(lacked));
    values[key_of_lack(variable.key)] = further != values.end() ? further->second : lacked;
  }
  return Variables(std::move(values));
}

VariableValues with_defaults(const Node& root, VariableValues values) {
  const Node* vars = root.find("vars");
  if (vars == nullptr) return values;
  size_t size = 0;
  for (const Node& variable : vars->children) {
    if (values.contains(variable.key) || !unset_variables_in(variable, values).empty()) continue;
    // Each may repeat the one before it many times.
    for (const Use& use : uses_in(variable)) size += values.contains(use.name) ? values.at(use.name).size() : 0;
    if (size > kMaxSuiteBytes)
      variable.fail(format("`vars` are larger than the limit of {} MiB", kMaxSuiteBytes >> 20));
    // It is plain text, even if it has the name of a key that holds SQL.
    Node value = variable;
    value.key.clear();
    expand_from(value, values);
    values[variable.key] = value.text;
  }
  return values;
}

std::set<std::string> unset_variables_in(const Node& node, const VariableValues& values) {
  std::set<std::string> names;
  for (const Use& use : uses_in(node)) {
    if (!use.usual && !values.contains(use.name)) names.insert(use.name);
  }
  return names;
}

void expand_from(Node& node, const VariableValues& values, SqlReader of_query) {
  VariableValues used;
  for (const std::string& name : variables_in(node)) used[name] = values.contains(name) ? values.at(name) : "";
  expand_variables(node, Variables(std::move(used)), of_query);
}

VariableValues inline_defaults_in(const Node& node) {
  VariableValues defaults;
  for (const Use& use : uses_in(node)) {
    if (use.usual) defaults.emplace(use.name, *use.usual);
  }
  return defaults;
}

std::string without_defaults(std::string_view text) {
  std::string plain;
  for (const auto& [written, variable] : pieces_of(text, "$${")) {
    plain += written;
    if (variable) plain += format("${{{}}}", variable->name);
  }
  return plain;
}

bool is_name_of_variable(std::string_view name) {
  return !name.empty() && name.find_first_not_of(kNameLetters) == std::string_view::npos;
}

bool may_hold_variables(const Node& node) {
  return node.text.find(kOpening) != std::string::npos || std::ranges::any_of(node.children, may_hold_variables);
}

std::set<std::string> variables_in(const Node& node) {
  std::set<std::string> names;
  for (const Use& use : uses_in(node)) names.insert(use.name);
  return names;
}

std::string without_variables(std::string text) {
  replace_all(text, kOpening, "$${");
  return text;
}

}  // namespace sluice

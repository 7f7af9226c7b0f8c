#include "suite/variables.h"

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include "base/assert.h"
#include "base/fail.h"
#include "base/text.h"
#include "suite/sql_builder.h"
#include "suite/to_filter.h"

namespace sluice {
namespace {

constexpr std::string_view kOpening = "${";

/// Text as it was written, and the name of the variable that follows it, if one does.
struct Piece {
  std::string written;
  std::string variable;
};

/// The name in the `${NAME}` that the text starts with, or nothing if its `${` is not followed by one.
std::string_view leading_variable(std::string_view text) {
  constexpr std::string_view kNameLetters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";
  SLUICE_ASSERT(text.starts_with(kOpening));
  text.remove_prefix(kOpening.size());
  const size_t end = text.find_first_not_of(kNameLetters);
  const bool is_closed = end != std::string_view::npos && text[end] == '}';
  return is_closed ? text.substr(0, end) : "";
}

std::vector<Piece> pieces_of(std::string_view text) {
  std::vector<Piece> pieces(1);
  for (size_t at = text.find(kOpening); at != std::string_view::npos; at = text.find(kOpening)) {
    std::string_view before = text.substr(0, at);
    text.remove_prefix(at);
    const bool is_escaped = before.ends_with('$');
    if (is_escaped) before.remove_suffix(1);
    pieces.back().written += before;
    const std::string_view name = is_escaped ? "" : leading_variable(text);
    text.remove_prefix(kOpening.size());
    if (name.empty()) {
      pieces.back().written += kOpening;
    } else {
      pieces.back().variable = name;
      pieces.emplace_back();
      text.remove_prefix(name.size() + 1);
    }
  }
  pieces.back().written += text;
  return pieces;
}

std::string value_of(const std::string& name, const Variables& vars, const Node& node) {
  if (std::optional<std::string> value = vars.find(name)) return *value;
  node.fail(format("${{{0}}} is not set; give --var {0}=VALUE, or set it in the environment", name));
}

std::string expand_in_text(const Node& node, const Variables& vars) {
  std::string text;
  for (const auto& [written, variable] : pieces_of(node.text)) {
    text += written;
    if (!variable.empty()) text += value_of(variable, vars, node);
  }
  return text;
}

std::string expand_in_sql(const Node& node, const Variables& vars, SqlReader reader) {
  SqlBuilder sql(reader);
  for (const auto& [written, variable] : pieces_of(node.text)) {
    sql.add_written(written);
    if (variable.empty()) continue;
    if (sql.in_comment()) {
      sql.add_written(format("${{{}}}", variable));
      continue;
    }
    const bool is_safe = sql.add_value(value_of(variable, vars, node));
    if (!is_safe) {
      node.fail(
          format("the value of ${{{0}}} could change how the rest of `{1}` is read: outside quotes it must not leave a "
                 "quote or a comment open, between dollar quotes or brackets it must not hold their mark, and in a "
                 "query for a `driver` it must not hold a backslash",
                 variable, node.key));
    }
  }
  return sql.text();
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

bool may_hold_variables(const Node& node) {
  return node.text.find(kOpening) != std::string::npos || std::ranges::any_of(node.children, may_hold_variables);
}

std::set<std::string> variables_in(const Node& node) {
  std::set<std::string> names;
  if (!may_hold_variables(node)) return names;
  for (const Piece& piece : pieces_of(node.text)) {
    if (!piece.variable.empty()) names.insert(piece.variable);
  }
  for (const Node& child : node.children) names.merge(variables_in(child));
  return names;
}

std::string without_variables(std::string text) {
  replace_all(text, kOpening, "$${");
  return text;
}

}  // namespace sluice

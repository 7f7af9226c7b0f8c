#include "import/given.h"

#include <re2/re2.h>

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"
#include "expr/expr.h"
#include "value/number.h"
#include "value/time.h"

namespace sluice::importing {
namespace {

bool is_number_or_time(const std::string& text) {
  return parse_number(text).present() || parse_moment(text, Zone()).present();
}

}  // namespace

const Node* entry(const Node& map, std::string_view key) {
  const Node* node = map.find(key);
  return node != nullptr && !node->is_null() ? node : nullptr;
}

const Node& required(const Node& map, std::string_view key) {
  const Node* node = entry(map, key);
  if (node == nullptr) map.fail(format("`{}` is missing", key));
  return *node;
}

std::string text_at(const Node& map, std::string_view key) {
  const Node* node = entry(map, key);
  return node != nullptr ? node->text : "";
}

const std::vector<Node>& items_at(const Node& map, std::string_view key) {
  static const std::vector<Node> none;
  const Node* list = entry(map, key);
  if (list != nullptr && !list->is_list()) list->fail(format("`{}` must be a list", key));
  return list != nullptr ? list->children : none;
}

const std::string& declared_name(const Node& map) {
  const std::string& name = required(map, "name").as_text();
  if (name.empty()) map.fail("`name` is empty");
  return name;
}

void refuse_jinja(const Node& node) {
  static const RE2 jinja(R"(\{[{%#]|^\s*(env_)?var\s*\()");
  if (RE2::PartialMatch(node.text, jinja)) fail("only dbt can resolve the Jinja in {}", quote(node.text));
  for (const Node& child : node.children) refuse_jinja(child);
}

std::string dbt_column(const std::string& sql) {
  static const RE2 words(R"([\pL\pN_ .]+)");
  if (RE2::FullMatch(sql, words)) return sql;
  const ExprPtr expr = parse_expression(sql);
  if (expr->op != Op::Column) fail("{} is an expression, where a column is needed", quote(sql));
  return expr->text;
}

void Given::add_all(const Node* map) {
  if (map == nullptr || map->is_null()) return;
  if (!map->is_map()) fail("`{}` must be a map", map->key);
  for (const Node& argument : map->children) add(argument);
}

void Given::add(Node argument) { arguments_.push_back(std::move(argument)); }

const Node* Given::take(std::string_view key) {
  read_.emplace(key);
  const auto found = std::ranges::find(arguments_, key, &Node::key);
  return found != arguments_.end() && !found->is_null() ? &*found : nullptr;
}

const Node* Given::find(std::string_view key) {
  const Node* node = take(key);
  if (node != nullptr && is_dbt()) refuse_jinja(*node);
  if (node != nullptr && node->find("$PARAMETER") != nullptr) fail("`{}` is a parameter that is set at run time", key);
  return node;
}

const Node& Given::get(std::string_view key) {
  const Node* node = find(key);
  if (node == nullptr) fail("`{}` is missing", key);
  return *node;
}

std::string Given::text(std::string_view key, const std::string& otherwise) {
  const Node* node = find(key);
  return node != nullptr ? node->as_text() : otherwise;
}

bool Given::flag(std::string_view key, bool otherwise) {
  const Node* node = find(key);
  return node != nullptr ? node->as_boolean() : otherwise;
}

std::string Given::condition(std::string_view key) {
  const std::string sql = text(key, "");
  return sql.empty() ? sql : sql_fragment(sql);
}

std::string Given::column() { return column(is_dbt() ? "column_name" : "column"); }

std::string Given::column(std::string_view key) {
  const std::string& name = get(key).as_text();
  return is_dbt() ? dbt_column(name) : name;
}

Texts Given::columns(std::string_view key) {
  Texts names = get(key).as_texts();
  if (names.empty()) fail("`{}` is empty", key);
  if (is_dbt() && !flag("quote_columns", false)) std::ranges::transform(names, names.begin(), dbt_column);
  return names;
}

Values Given::values(std::string_view key, std::string_view quote_key) {
  Values values = Values::of(get(key));
  if (is_dbt()) {
    values.is_sql = !flag(quote_key, true);
    if (values.is_sql) std::ranges::transform(values.items, values.items.begin(), sql_fragment);
  } else if (flag("parse_strings_as_datetimes", false)) {
    values.is_sql = true;
    for (std::string& item : values.items) {
      if (!parse_moment(item, Zone()).present()) fail("{} is not an ISO 8601 time", quote(item));
      item = "TIMESTAMP " + sql_text(item);
    }
  }
  return values;
}

std::string Given::value(const Node& scalar) const {
  return is_dbt() ? "(" + sql_fragment(scalar.as_text()) + ")" : sql_value(scalar);
}

Bound Given::bound(std::string_view key, bool strict) {
  const bool is_time = !is_dbt() && flag("parse_strings_as_datetimes", false);
  const Node* node = find(key);
  if (node == nullptr) return {};
  const std::string& text = node->as_text();
  if (is_number_or_time(text)) return {text, strict};
  if (is_time) fail("{} is not an ISO 8601 time", quote(text));
  if (!is_dbt()) return {sql_value(*node), strict, true};
  static const RE2 literal("'([^']*)'");
  std::string inner;
  if (RE2::FullMatch(text, literal, &inner) && is_number_or_time(inner)) return {inner, strict};
  return {sql_fragment(text), strict, true};
}

std::string Given::relation(std::string_view key) {
  static const RE2 call(
      R"(\s*(?:\{\{)?\s*(ref|source)\s*\(\s*(?:['"]([^'"{]+)['"]\s*,\s*)?['"]([^'"{]+)['"]\s*\)\s*(?:\}\})?\s*)");
  const Node* node = take(key);
  if (node == nullptr) fail("`{}` is missing", key);
  std::string function;
  std::string owner;
  std::string name;
  if (!RE2::FullMatch(node->as_text(), call, &function, &owner, &name) || (function == "source" && owner.empty()))
    fail("`{}` must be ref('model') or source('source', 'table'), not {}", key, quote(node->text));
  return function == "source" ? owner + "." + name : name;
}

void Given::ignore(std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) read_.emplace(key);
}

void Given::refuse_unread() const {
  for (const Node& argument : arguments_) {
    const bool is_empty = !argument.is_scalar() && argument.children.empty();
    if (!is_empty && !read_.contains(argument.key)) fail("`{}` has no counterpart", argument.key);
  }
}

}  // namespace sluice::importing

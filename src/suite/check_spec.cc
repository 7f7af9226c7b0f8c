#include "suite/check_spec.h"

#include <algorithm>

#include "base/assert.h"
#include "sluice/error.h"
#include "suite/rules/catalogue.h"

namespace sluice {
namespace {

/// The part of an entry that names its rule: its one key that is a rule, or else its first.
const Node& head_of(const Node& entry) {
  if (!entry.is_map() || entry.children.empty())
    entry.fail("a check is a rule with its arguments, as in `not_null: order_id`");
  const auto names_rule = [](const Node& node) { return is_rule(node.key); };
  if (std::ranges::count_if(entry.children, names_rule) > 1)
    entry.fail("one check names two rules; start each with its own `-`");
  const auto found = std::ranges::find_if(entry.children, names_rule);
  return found != entry.children.end() ? *found : entry.children[0];
}

const Rule& rule_at(const Node& node, const std::string& name) {
  // It is not repeated, since it may compare a masked field with a value.
  if (name.find_first_of("'\"=<>(") != std::string::npos)
    node.fail("this is not the name of a rule; an expression is written as `satisfies: EXPRESSION`");
  try {
    return find_rule(name);
  } catch (const Error& error) {
    node.fail(error.what());
  }
}

/// With no arguments yet.
CheckSpec spec_at(const Node& node, const Rule& rule) {
  CheckSpec spec{std::string(rule.name)};
  spec.arguments.file = node.file;
  spec.arguments.line = node.line;
  return spec;
}

bool has_no_value(const Node& node) { return node.is_null() && node.text.empty(); }

/// `field` and `fields` stand for each other.
void respell_fields(Node& argument, const Rule& rule) {
  if (argument.key == "field" && find_parameter(rule, "fields") != nullptr) {
    argument.key = "fields";
  } else if (argument.key == "fields" && find_parameter(rule, "field") != nullptr) {
    if (argument.is_list() && argument.children.size() == 1) argument = Node(argument.children[0]);
    argument.key = "field";
  }
}

bool fits_short_form(const CheckSpec& spec, const Rule& rule) {
  if (!rule.has_short_form() || spec.arguments.children.size() != 1) return false;
  const Node& only = spec.arguments.children[0];
  // Under the rule's name, these would be read as all of the arguments.
  if (only.is_map() || has_no_value(only)) return false;
  const std::string_view wanted = rule.parameters[0].name;
  return only.key == wanted || (only.key == "field" && wanted == "fields");
}

}  // namespace

CheckSpec& CheckSpec::add(std::string_view key, std::string text) { return add(key, text_node(std::move(text))); }

CheckSpec& CheckSpec::add(std::string_view key, const std::vector<std::string>& texts) {
  return add(key, list_node(texts));
}

CheckSpec& CheckSpec::add(std::string_view key, Node value) {
  value.key = key;
  arguments.children.push_back(std::move(value));
  return *this;
}

bool is_short_form(const Node& head, const Rule& rule) {
  if (!head.is_map()) return !has_no_value(head);
  const bool maps_columns_to_types = rule.name == "schema" && head.find("fields") == nullptr;
  return maps_columns_to_types;
}

CheckSpec read_check(const Node& entry) {
  if (entry.is_scalar()) return spec_at(entry, rule_at(entry, entry.text));
  const Node& head = head_of(entry);
  const Rule& rule = rule_at(head, head.key);
  CheckSpec spec = spec_at(head, rule);
  if (!is_short_form(head, rule)) {
    spec.arguments.children = head.children;
  } else if (rule.has_short_form()) {
    spec.add(rule.parameters[0].name, head);
  } else {
    head.fail(format("{} takes its arguments by name, as in `{}`", rule.name, rule.example.check));
  }
  for (const Node& sibling : entry.children) {
    if (&sibling != &head) spec.arguments.children.push_back(sibling);
  }
  for (Node& argument : spec.arguments.children) respell_fields(argument, rule);
  return spec;
}

std::string write_check(const CheckSpec& spec) {
  SLUICE_ASSERT(spec.arguments.is_map());
  const bool is_short = fits_short_form(spec, find_rule(spec.rule));
  return format("{}: {}", spec.rule, flow_yaml(is_short ? spec.arguments.children[0] : spec.arguments));
}

std::optional<CheckSpec> check_if_readable(const Node& entry) {
  try {
    return read_check(entry);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace sluice

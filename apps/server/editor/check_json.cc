#include "server/editor/check_json.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/assert.h"
#include "report/listing.h"
#include "report/manual.h"
#include "server/editor/json_nodes.h"
#include "server/http/message.h"
#include "suite/rules/catalogue.h"

namespace sluice::server {
namespace {

using Layout = JsonWriter::Layout;

/// Those of a check that are not the suite's. The last three are only given, and are passed over when they come back.
constexpr std::array<std::string_view, 7> kOwnKeys = {"id",           "table", "rule",     "version",
                                                      "display_name", "yaml",  "read_only"};

std::string_view name_of(Rule::Scope scope) {
  switch (scope) {
    case Rule::Scope::Row:
      return "row";
    case Rule::Scope::Key:
      return "key";
    case Rule::Scope::Table:
      return "table";
  }
  unreachable();
}

void write_parameter(JsonWriter& json, const Parameter& parameter, bool is_common) {
  json.begin_object(Layout::Spaced);
  write_text(json, "name", api_key_of(parameter.name));
  write_text(json, "suite_key", parameter.name);
  write_text(json, "type", parameter.name == "table" ? "table" : name_of_type(parameter.type));
  json.key("required").boolean(parameter.need == Parameter::Required);
  json.key("common").boolean(is_common);
  write_text(json, "help", parameter.help);
  json.key("choices").begin_array(Layout::Spaced);
  for (const std::string& choice : parameter.choices) json.string(choice);
  json.end_array();
  if (!parameter.other_choices.empty()) write_text(json, "other_choices", parameter.other_choices);
  json.end_object();
}

Node object_in(std::string_view body) {
  Node object;
  try {
    object = node_of_json(body);
  } catch (const Error& error) {
    refuse_key("", error.what());
  }
  if (!object.is_map()) refuse_key("", "the body must be a JSON object");
  std::erase_if(object.children, std::mem_fn(&Node::is_null));
  return object;
}

std::string text_in(const Node& object, const std::string& key) {
  const Node* node = object.find(key);
  if (node == nullptr) return "";
  if (!node->is_scalar()) refuse_key(key, format("`{}` must be a string", key));
  return node->text;
}

const Rule& rule_in(const Node& object) {
  const std::string name = text_in(object, "rule");
  if (name.empty()) refuse_key("rule", "a check needs a `rule`, such as `not_null`");
  try {
    return find_rule(name);
  } catch (const Error& error) {
    refuse_key("rule", error.what());
  }
}

/// As in a suite, `field` and `fields` stand for each other.
bool stands_for(const std::string& key, const Parameter& parameter) {
  const auto names_fields = [](std::string_view name) { return name == "field" || name == "fields"; };
  return key == api_key_of(parameter.name) || (names_fields(key) && names_fields(parameter.name));
}

void require_keys_of_rule(const Node& object, const Rule& rule) {
  const std::vector<Parameter> parameters = rule.all_parameters();
  for (const Node& given : object.children) {
    const auto is_meant = [&](const Parameter& parameter) { return stands_for(given.key, parameter); };
    if (std::ranges::count(kOwnKeys, given.key) > 0 || std::ranges::any_of(parameters, is_meant)) continue;
    std::vector<std::string> names;
    for (const Parameter& parameter : parameters) names.push_back(api_key_of(parameter.name));
    refuse_key(given.key, format("{} has no key {}{}", rule.name, quote(given.key), did_you_mean(given.key, names)));
  }
}

CheckSpec spec_in(const Node& object) {
  const Rule& rule = rule_in(object);
  require_keys_of_rule(object, rule);
  // An entry whose arguments stand beside its rule.
  Node entry{.type = Node::Type::Map, .children = {{.key = std::string(rule.name)}}};
  for (const Parameter& parameter : rule.all_parameters()) {
    const size_t before = entry.children.size();
    for (const Node& given : object.children) {
      if (!stands_for(given.key, parameter)) continue;
      entry.children.push_back(given);
      if (parameter.name == "table") entry.children.back().key = "table";
    }
    const std::string key = api_key_of(parameter.name);
    if (entry.children.size() == before && parameter.need == Parameter::Required)
      refuse_key(key, format("{} needs `{}`", rule.name, key));
  }
  return read_check(entry);
}

}  // namespace

std::string api_key_of(std::string_view parameter) {
  return std::string(parameter == "table" ? "other_table" : parameter);
}

void write_rule(JsonWriter& json, const Rule& rule) {
  json.begin_object(Layout::Lines);
  write_text(json, "name", rule.name);
  write_text(json, "scope", name_of(rule.scope));
  write_text(json, "summary", rule.summary);
  write_text(json, "explanation", rule.explanation);
  write_text(json, "example", rule.example.check);
  json.key("record_anomalies").boolean(rule.scope == Rule::Scope::Row);
  json.key("parameters").begin_array(Layout::Lines);
  const std::vector<Parameter> parameters = rule.all_parameters();
  for (size_t i = 0; i < parameters.size(); ++i) write_parameter(json, parameters[i], i >= rule.parameters.size());
  json.end_array().end_object();
}

void write_check(JsonWriter& json, const SuiteState::Table& table, const SuiteCheck& check) {
  json.begin_object(Layout::Lines);
  write_text(json, "id", check.handle);
  write_text(json, "table", table.name);
  write_text(json, "rule", check.shown.rule);
  for (Node argument : check.shown.arguments.children) {
    const std::string key = api_key_of(argument.key);
    // A faulty suite may have one of these.
    const bool is_taken = std::ranges::count(kOwnKeys, key) > 0;
    // Here null would mean that it is not given.
    if (argument.is_null() && !argument.text.empty()) argument = text_node(argument.text);
    if (!is_taken) write_node(json.key(escape_bad_bytes(key)), argument);
  }
  write_text(json, "version", check.version);
  write_text(json, "display_name", check.name);
  write_text(json, "yaml", check.entry);
  write_text_or_null(json, "read_only", check.why_read_only);
  json.end_object();
}

void write_change(JsonWriter& json, const ListedChange& change) {
  json.begin_object(Layout::Lines).key("id").number(change.id);
  write_text(json, "action", to_string(change.kind));
  write_text(json, "table", change.table);
  write_text(json, "check", change.handle);
  write_text(json, "display_name", change.name);
  write_text(json, "by", change.who);
  write_text(json, "at", change.happened_at);
  write_text_or_null(json, "before", change.before);
  write_text_or_null(json, "after", change.after);
  json.end_object();
}

PostedCheck read_posted_check(std::string_view body) {
  const Node object = object_in(body);
  return {text_in(object, "id"), text_in(object, "table"), text_in(object, "version"), spec_in(object)};
}

std::string version_in(std::string_view body) { return body.empty() ? "" : text_in(object_in(body), "version"); }

}  // namespace sluice::server

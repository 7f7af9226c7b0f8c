#include <nlohmann/json.hpp>

#include "report/manual.h"
#include "suite/rules/rule.h"
#include "suite/settings.h"

namespace sluice {
namespace {

using Json = nlohmann::ordered_json;

Json of_types(std::initializer_list<const char*> types) {
  return {{"type", std::vector<std::string>(types.begin(), types.end())}};
}

Json schema_of(const Parameter& parameter) {
  using enum Parameter::Type;
  // YAML gives a column called 2024 to a validator as a number, and `${VAR}` may stand for anything.
  Json schema = of_types({"string", "number", "boolean"});
  if (parameter.type == Fields || parameter.type == Values || parameter.type == Texts)
    schema = of_types({"string", "number", "boolean", "array"});
  if (parameter.type == NamesOrMap) schema = of_types({"array", "object", "string"});
  if (parameter.type == BooleanOrNames) schema = of_types({"boolean", "array"});
  if (parameter.type == Boolean) schema = {{"type", "boolean"}};
  if (parameter.type == Share) schema = {{"type", {"number", "string"}}, {"minimum", 0}};
  if (parameter.type == Count)
    schema = {{"type", {"integer", "string"}}, {"minimum", 0}, {"pattern", R"(^[0-9_]+$|\$\{)"}};
  if (parameter.type == Choice) schema = {{"enum", parameter.choices}};
  constexpr const char* kNames[] = {"field",   "fields", "text",   "value",        "values",           "count",
                                    "boolean", "share",  "choice", "names_or_map", "boolean_or_names", "texts"};
  schema["description"] = parameter.help;
  schema["x-kind"] = kNames[static_cast<size_t>(parameter.type)];
  if (parameter.need == Parameter::Required) schema["x-required"] = true;
  return schema;
}

Json object_of(Json properties) {
  return {{"type", "object"}, {"properties", std::move(properties)}, {"additionalProperties", false}};
}

Json arguments_of(const Rule& rule) {
  Json properties = Json::object();
  for (const Parameter& parameter : rule.all_parameters()) properties[parameter.name] = schema_of(parameter);
  for (const auto& [name, alias] : {std::pair{"fields", "field"}, {"field", "fields"}}) {
    if (properties.contains(name) && !properties.contains(alias))
      properties[alias] = {{"type", {"string", "number", "array"}},
                           {"description", format("The same as `{}`.", name)},
                           {"x-alias", true}};
  }
  Json arguments = object_of(std::move(properties));
  arguments["type"] = rule.has_short_form() ? Json{"object", "array", "string", "number"} : Json{"object", "null"};
  arguments["description"] = format("{} {}", rule.summary, rule.explanation);
  return arguments;
}

}  // namespace

std::string suite_json_schema() {
  Json rules = Json::object();
  Json entry = Json::object();
  for (const Rule& rule : all_rules()) {
    rules[rule.name] = arguments_of(rule);
    entry[rule.name] = {{"$ref", format("#/definitions/rules/definitions/{}", rule.name)}};
  }
  for (const Parameter& common : find_rule("well_formed").all_parameters()) entry[common.name] = schema_of(common);
  Json keys = {{"checks",
                {{"type", {"array", "null"}}, {"items", {{"anyOf", {object_of(entry), {{"const", "well_formed"}}}}}}}}};
  for (const Setting& setting : all_settings()) keys[setting.about.name] = schema_of(setting.about);
  Json table = object_of(keys);
  table["type"] = {"object", "null"};
  keys["tables"] = {{"type", "object"}, {"additionalProperties", {{"$ref", "#/definitions/table"}}}};
  for (const Parameter& limit : suite_limits()) keys[limit.name] = schema_of(limit);
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "Sluice suite"}};
  schema.update(object_of(keys));
  schema["definitions"] = {{"table", table}, {"rules", {{"definitions", rules}}}};
  return schema.dump(2) + "\n";
}

}  // namespace sluice

// The JSON Schema of a suite, made from the rules and the settings.
#include <algorithm>
#include <string_view>
#include <vector>

#include "base/assert.h"
#include "base/fail.h"
#include "base/json_writer.h"
#include "report/manual.h"
#include "suite/channels.h"
#include "suite/rules/rule.h"
#include "suite/settings.h"

namespace sluice {
namespace {

using Words = std::vector<std::string_view>;

/// How a type of parameter appears in the schema.
struct Form {
  /// Its `x-kind`.
  std::string_view kind;
  /// JSON's types. None for a choice, which lists its values.
  Words types;
  bool is_never_negative = false;
  std::string_view pattern;
};

Form form_of(Parameter::Type type) {
  // YAML gives a column called 2024 to a validator as a number, and `${VAR}` may stand for anything.
  const Words scalar = {"string", "number", "boolean"};
  const Words scalar_or_list = {"string", "number", "boolean", "array"};
  switch (type) {
    case Parameter::Type::Field:
      return {"field", scalar};
    case Parameter::Type::Fields:
      return {"fields", scalar_or_list};
    case Parameter::Type::Text:
      return {"text", scalar};
    case Parameter::Type::Texts:
      return {"texts", scalar_or_list};
    case Parameter::Type::Value:
      return {"value", scalar};
    case Parameter::Type::Values:
      return {"values", scalar_or_list};
    case Parameter::Type::Count:
      return {
          .kind = "count", .types = {"integer", "string"}, .is_never_negative = true, .pattern = R"(^[0-9_]+$|\$\{)"};
    case Parameter::Type::Share:
      return {.kind = "share", .types = {"number", "string"}, .is_never_negative = true};
    case Parameter::Type::Boolean:
      return {.kind = "boolean", .types = {"boolean", "string"}, .pattern = R"(\$\{)"};
    case Parameter::Type::Choice:
      return {"choice", {}};
    case Parameter::Type::NamesOrMap:
      return {"names_or_map", {"array", "object", "string"}};
    case Parameter::Type::BooleanOrNames:
      return {"boolean_or_names", {"boolean", "array"}};
  }
  unreachable();
}

Words types_of(ChannelKey::Type type) {
  switch (type) {
    case ChannelKey::Type::Text:
      return {"string", "number"};
    case ChannelKey::Type::Texts:
    case ChannelKey::Type::Events:
      return {"string", "array"};
    case ChannelKey::Type::Boolean:
      return {"boolean"};
  }
  unreachable();
}

class SchemaWriter {
 public:
  std::string write() {
    json_.begin_object(kLines);
    json_.key("$schema").string("http://json-schema.org/draft-07/schema#");
    json_.key("title").string("Sluice suite");
    begin_properties({"object"});
    write_table_keys();
    write_suite_keys();
    end_properties();
    write_definitions();
    return json_.end_object().end_line().take();
  }

 private:
  void begin(std::string_view key) { json_.key(key).begin_object(kLines); }
  void end() { json_.end_object(); }

  void write_list(std::string_view key, const auto& words) {
    json_.key(key).begin_array(kLines);
    for (const auto& word : words) json_.string(word);
    json_.end_array();
  }

  void write_type(const Words& types) {
    if (types.size() == 1) {
      json_.key("type").string(types.front());
    } else {
      write_list("type", types);
    }
  }

  void write_reference(std::string_view key, std::string_view target) {
    begin(key);
    json_.key("$ref").string(target);
    end();
  }

  void begin_properties(const Words& types) {
    write_type(types);
    begin("properties");
  }

  void end_properties() {
    end();
    json_.key("additionalProperties").boolean(false);
  }

  void write_choices(const Parameter& parameter) {
    if (parameter.other_choices.empty()) return write_list("enum", parameter.choices);
    json_.key("anyOf").begin_array(kLines).begin_object(kLines);
    write_list("enum", parameter.choices);
    json_.end_object().begin_object(kLines);
    write_type({"string"});
    json_.key("pattern").string(format("^(?:{})$", parameter.other_choices));
    json_.end_object().end_array();
  }

  void write_parameter(const Parameter& parameter) {
    const Form form = form_of(parameter.type);
    begin(parameter.name);
    if (parameter.type == Parameter::Type::Choice) {
      write_choices(parameter);
    } else {
      write_type(form.types);
    }
    if (form.is_never_negative) json_.key("minimum").raw("0");
    if (!form.pattern.empty()) json_.key("pattern").string(form.pattern);
    json_.key("description").string(parameter.help);
    json_.key("x-kind").string(form.kind);
    if (parameter.need == Parameter::Required) json_.key("x-required").boolean(true);
    end();
  }

  /// Only if the rule has `name`, and no parameter of its own called `alias`.
  void write_alias(const std::vector<Parameter>& parameters, std::string_view name, std::string_view alias) {
    const auto has = [&](std::string_view key) { return std::ranges::count(parameters, key, &Parameter::name) > 0; };
    if (!has(name) || has(alias)) return;
    begin(alias);
    write_type({"string", "number", "array"});
    json_.key("description").string(format("The same as `{}`.", name));
    json_.key("x-alias").boolean(true);
    end();
  }

  void write_rule(const Rule& rule) {
    const std::vector<Parameter> parameters = rule.all_parameters();
    begin(rule.name);
    begin_properties(rule.has_short_form() ? Words{"object", "array", "string", "number"} : Words{"object", "null"});
    for (const Parameter& parameter : parameters) write_parameter(parameter);
    write_alias(parameters, "fields", "field");
    write_alias(parameters, "field", "fields");
    end_properties();
    json_.key("description").string(format("{} {}", rule.summary, rule.explanation));
    end();
  }

  /// An item of `checks`: a rule, with the keys that all rules have beside it.
  void write_check() {
    json_.begin_object(kLines);
    begin_properties({"object"});
    for (const Rule& rule : all_rules())
      write_reference(rule.name, format("#/definitions/rules/definitions/{}", rule.name));
    // That rule has no parameters of its own.
    for (const Parameter& common : find_rule("well_formed").all_parameters()) write_parameter(common);
    end_properties();
    end();
  }

  void write_table_keys() {
    begin("checks");
    write_type({"array", "null"});
    begin("items");
    json_.key("anyOf").begin_array(kLines);
    write_check();
    json_.begin_object(kLines).key("const").string("well_formed").end_object();
    json_.end_array();
    end();
    end();
    write_parameter({"use", Parameter::Type::Texts, Parameter::Optional, "The `check_sets` whose checks it has too."});
    for (const Setting& setting : all_settings()) write_parameter(setting.about);
  }

  void write_suite_keys() {
    begin("tables");
    write_type({"object"});
    write_reference("additionalProperties", "#/definitions/table");
    end();
    for (const Parameter& key : suite_keys()) {
      if (key.name == "notify") {
        write_notify(key);
      } else if (key.name == "vars" || key.name == "check_sets") {
        write_definitions_by_name(key);
      } else if (key.name == "defaults") {
        write_reference(key.name, "#/definitions/table");
      } else {
        write_parameter(key);
      }
    }
  }

  void write_definitions_by_name(const Parameter& key) {
    begin(key.name);
    write_type({"object", "null"});
    if (key.name == "check_sets") {
      write_reference("additionalProperties", "#/properties/checks");
    } else {
      begin("additionalProperties");
      write_type(form_of(Parameter::Type::Text).types);
      end();
    }
    json_.key("description").string(key.help);
    end();
  }

  void write_notify(const Parameter& key) {
    begin(key.name);
    json_.key("anyOf").begin_array(kLines);
    json_.begin_object(kLines);
    write_type({"array", "null"});
    write_reference("items", "#/definitions/channel");
    end();
    json_.begin_object(kLines).key("$ref").string("#/definitions/channel").end_object();
    json_.end_array();
    json_.key("description").string(key.help);
    end();
  }

  void write_channel_key(const ChannelKey& key, std::string_view spelling) {
    begin(spelling);
    write_type(types_of(key.type));
    if (key.type == ChannelKey::Type::Events) {
      write_reference("items", "#/definitions/event");
      json_.key("anyOf").begin_array(kLines);
      json_.begin_object(kLines).key("type").string("array").end_object();
      json_.begin_object(kLines).key("$ref").string("#/definitions/event").end_object();
      json_.end_array();
    }
    json_.key("description").string(key.help);
    end();
  }

  void write_channel_keys(const ChannelForm& form) {
    for (const ChannelKey& key : form.keys) {
      write_channel_key(key, key.name);
      if (!key.alias.empty()) write_channel_key(key, key.alias);
    }
  }

  /// An item of `notify`, whose keys may stand under its kind or beside it.
  void write_channel(const ChannelForm& form) {
    json_.begin_object(kLines);
    begin_properties({"object"});
    begin(form.name);
    Words types = types_of(form.keys[0].type);
    types.insert(types.end(), {"object", "null"});
    begin_properties(types);
    write_channel_keys(form);
    end_properties();
    json_.key("description").string(form.help);
    end();
    write_channel_keys(form);
    end_properties();
    write_list("required", Words{form.name});
    end();
  }

  void write_channel_definitions() {
    begin("channel");
    json_.key("anyOf").begin_array(kLines);
    for (const ChannelForm& form : channel_forms()) write_channel(form);
    json_.end_array();
    end();
    begin("event");
    json_.key("anyOf").begin_array(kLines);
    json_.begin_object(kLines);
    write_list("enum", event_names());
    end();
    // Several in one text, or a variable.
    json_.begin_object(kLines).key("type").string("string").key("pattern").string(R"(,|\$\{)").end_object();
    json_.end_array();
    end();
  }

  void write_definitions() {
    begin("definitions");
    begin("table");
    begin_properties({"object", "null"});
    write_table_keys();
    end_properties();
    end();
    write_channel_definitions();
    begin("rules");
    begin("definitions");
    for (const Rule& rule : all_rules()) write_rule(rule);
    end();
    end();
    end();
  }

  JsonWriter json_;
};

}  // namespace

std::string_view name_of_type(Parameter::Type type) { return form_of(type).kind; }

std::string suite_json_schema() { return SchemaWriter().write(); }

}  // namespace sluice

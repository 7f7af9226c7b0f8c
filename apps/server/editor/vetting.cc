#include "server/editor/vetting.h"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "gate/provenance.h"
#include "server/editor/check_json.h"
#include "server/http/message.h"
#include "server/past/batched_suite.h"
#include "suite/query_tables.h"
#include "suite/suite.h"
#include "table/list_field.h"
#include "table/names.h"

namespace sluice::server {
namespace {

void give_place(Node& node, const std::string& name) {
  node.file = std::make_shared<const std::string>(name);
  for (Node& child : node.children) give_place(child, name);
}

/// For an error about a check as a whole: the first key that it speaks of, or else the check's only text.
std::string key_spoken_of(const std::string& message, const Rule& rule) {
  for (const Parameter& parameter : rule.all_parameters()) {
    if (message.find(format("`{}`", parameter.name)) != std::string::npos) return std::string(parameter.name);
  }
  const auto text = std::ranges::find(rule.parameters, Parameter::Type::Text, &Parameter::type);
  return text != rule.parameters.end() ? std::string(text->name) : "";
}

Check built(CheckSpec spec) {
  // An error starts with the place of its node, so each argument is put in a place that is named after it.
  for (Node& argument : spec.arguments.children) give_place(argument, argument.key);
  try {
    Check check = build_check(spec, {});
    write_check(spec);
    return check;
  } catch (const Error& error) {
    const std::string message = error.what();
    for (const Node& argument : spec.arguments.children) {
      if (message.starts_with(argument.place()))
        refuse_key(api_key_of(argument.key), message.substr(argument.place().size()));
    }
    refuse_key(api_key_of(key_spoken_of(message, find_rule(spec.rule))), message);
  }
}

void require_other_tables(const SuiteChecks& suite, const Check& check) {
  const Node* other = check.spec.arguments.find("table");
  if (other != nullptr) static_cast<void>(suite.state.table_named(other->text, 400, api_key_of("table")));
}

/// In a database a query can read all that the suite's account can, and not only the suite's tables.
void refuse_query_in_database(const SuiteState& suite, Check check) {
  std::vector<std::string> names;
  for (const SuiteState::Table& table : suite.tables) names.push_back(table.name);
  try {
    name_tables_of_query(check, names);
  } catch (const Error& error) {
    refuse_key("query", error.what());
  }
  for (const Measure& measure : check.claim.measures) {
    const auto* query = measure.as<sluice::Query>();
    if (query == nullptr || query->tables.empty()) continue;
    bool all_are_in_databases = true;
    for (const OtherTable& table : query->tables)
      all_are_in_databases &= suite.table_named(table.name, 400, "query").may_be_in_database;
    if (!all_are_in_databases) continue;
    refuse_key("query",
               "this query would run in a database, where it could read more than the suite's tables; such a check "
               "can be written only in the suite's file");
  }
}

void require_free_name(const TableChecks& table, const Check& check, const SuiteCheck* replaced) {
  for (const SuiteCheck& other : table.checks) {
    const Node* name = other.shown.arguments.find("name");
    const bool is_taken = &other != replaced && name != nullptr && !check.name.empty() && name->text == check.name;
    if (is_taken) refuse_key("name", format("another check of {} is named {}", table.table.name, quote(check.name)));
  }
}

struct NamedColumn {
  /// Empty for the check's own.
  std::string table;
  std::string name;

  bool operator==(const NamedColumn&) const = default;
};

std::vector<NamedColumn> columns_named_by(const Check& check) {
  std::vector<NamedColumn> columns;
  const auto add = [&](const std::string& table, const std::vector<ExprPtr>& expressions) {
    for (const ExprPtr& expression : expressions) {
      for (const std::string& name : column_names(expression)) columns.push_back({table, name});
    }
  };
  for (const Measure& measure : check.claim.measures) {
    add(measure.table_name, measure.expressions());
    for (const OtherTable* other : measure.others()) add(other->name, other->expressions());
  }
  add("", {check.filter});
  if (!check.message_field.empty()) columns.push_back({"", check.message_field});
  return columns;
}

std::vector<NamedColumn> columns_named_by(const SuiteCheck* check) {
  try {
    return check != nullptr ? columns_named_by(build_check(check->shown, {})) : std::vector<NamedColumn>();
  } catch (const Error&) {
    return {};
  }
}

/// Empty if the table cannot be read just now.
std::vector<Column> columns_in(Trials& trials, const SuiteState::Table& table) {
  try {
    std::vector<Column> columns;
    for (const ColumnOfTable& column : trials.columns_of(table)) columns.push_back({column.name});
    return columns;
  } catch (const HttpError&) {
    return {};
  }
}

}  // namespace

Check vetted(const SuiteChecks& suite, const TableChecks& table, const CheckSpec& spec, const SuiteCheck* replaced) {
  Guard::refuse_variables(spec);
  Check check = built(spec);
  require_other_tables(suite, check);
  suite.guard.refuse_masked_uses(key_of_table(table.table), check);
  refuse_query_in_database(suite.state, check);
  require_free_name(table, check, replaced);
  return check;
}

std::optional<HttpError> refusal_of_unlisted_column(Trials& trials, const SuiteChecks& suite, const TableChecks& table,
                                                    const Check& check, const SuiteCheck* replaced) {
  const std::vector<NamedColumn> named_before = columns_named_by(replaced);
  std::map<std::string, std::vector<Column>> columns_by_table;
  for (const NamedColumn& column : columns_named_by(check)) {
    if (std::ranges::count(named_before, column) > 0) continue;
    const SuiteState::Table& holder = column.table.empty() ? table.table : suite.state.table_named(column.table, 400);
    if (!columns_by_table.contains(holder.name)) columns_by_table[holder.name] = columns_in(trials, holder);
    const std::vector<Column>& columns = columns_by_table[holder.name];
    if (columns.empty() || !matching_columns(columns, column.name).empty()) continue;
    if (!matching_columns(columns, outermost_list_of(column.name)).empty()) continue;
    const std::string hint = offer_near_column(columns, column.name);
    return HttpError(400, format("{} has no column named {}{}", holder.name, quote(column.name), hint),
                     key_that_names(check, column.name));
  }
  return std::nullopt;
}

void require_loads(const Workspace& workspace, const SuiteState& state) {
  const Options options{.vars = workspace.options().vars};
  try {
    const ParsedSuite suite(state.suite, state.whole);
    load_suite(suite, {}, {}, Variables(with_any_batch_named(suite.root(), options.vars)));
  } catch (const Error& error) {
    throw HttpError(
        409, "the suite would not load: " + without_secrets_of(state.suite, options, {.error = error.what()}).error);
  }
}

}  // namespace sluice::server

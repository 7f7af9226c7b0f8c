#include "server/editor/trial.h"

#include <algorithm>
#include <utility>

#include "server/editor/vetting.h"
#include "suite/variables.h"

namespace sluice::server {
namespace {

void erase_keys(Node& map, const std::vector<std::string>& keys) {
  std::erase_if(map.children, [&](const Node& entry) { return std::ranges::count(keys, entry.key) > 0; });
}

Node& entry_of(Node& map, const std::string& key) { return *std::ranges::find(map.children, key, &Node::key); }

/// The suite with this as its table's only check.
Suite suite_for_trial(const SuiteChecks& suite, const SuiteState::Table& table, const Check& check) {
  Node root = suite.root;
  erase_keys(root, {"notify"});
  Node& keys = table.is_named ? entry_of(entry_of(root, "tables"), table.name) : root;
  erase_keys(keys, {"checks", "masked"});
  // A dry run writes nothing, but a check can quarantine only if there is somewhere to do so.
  if (check.on_fail != OnFail::Quarantine) erase_keys(keys, {"publish", "quarantine"});
  keys.type = Node::Type::Map;
  // The checks that are left out may be what masks a field.
  std::vector<std::string> masked = suite.guard.fields_masked_in(key_of_table(table));
  for (std::string& field : masked) field = without_variables(field);
  if (!masked.empty()) keys.children.emplace_back(list_node(masked)).key = "masked";
  keys.children.push_back(
      {.type = Node::Type::List, .children = {parse_yaml(write_check(check.spec), "")}, .key = "checks"});
  try {
    return {flow_yaml(root), suite.state.suite.path};
  } catch (const Error& error) {
    throw HttpError(409, error.what());
  }
}

/// The trial's suite is all on one line, which is no line of the file.
void drop_places(Result& result, const Suite& suite) {
  const std::string place = Node{.file = std::make_shared<const std::string>(suite.path), .line = 1}.place();
  replace_all(result.error, place, "");
  for (TableResult& table : result.tables) {
    for (CheckResult& check : table.checks) replace_all(check.error, place, "");
  }
}

/// A message field that is absent is only noted.
bool may_lack_a_column(const Result& result) {
  const auto is_about_message_field = [](const std::string& note) {
    return note.starts_with("`anomaly_message_field`");
  };
  for (const TableResult& table : result.tables) {
    for (const CheckResult& check : table.checks) {
      if (check.status == Status::Error || std::ranges::any_of(check.notes, is_about_message_field)) return true;
    }
  }
  return !result.error.empty();
}

Result dry_run(Service& service, const SuiteChecks& suite, const TableChecks& table, const Check& check) {
  const Suite trial = suite_for_trial(suite, table.table, check);
  Result result = service.trials.dry_run(trial, table.table);
  drop_places(result, trial);
  // The checks that were left out may be what makes a variable a secret.
  return without_secrets(service.workspace, suite, std::move(result));
}

}  // namespace

Result try_check(Service& service, const SuiteChecks& suite, const TableChecks& table, const CheckSpec& spec,
                 const SuiteCheck* replaced) {
  table.require_readable();
  const Check check = vetted(suite, table, spec, replaced);
  Result result = dry_run(service, suite, table, check);
  if (!may_lack_a_column(result)) return result;
  const std::optional<HttpError> refusal = refusal_of_unlisted_column(service.trials, suite, table, check, nullptr);
  if (refusal) throw HttpError(*refusal);
  return result;
}

void require_columns(Service& service, const SuiteChecks& suite, const TableChecks& table, const Check& check,
                     const SuiteCheck* replaced) {
  const std::optional<HttpError> refusal = refusal_of_unlisted_column(service.trials, suite, table, check, replaced);
  // JSON lists only the keys of its first records, and a run looks further for those that it needs.
  if (refusal && may_lack_a_column(dry_run(service, suite, table, check))) throw HttpError(*refusal);
}

}  // namespace sluice::server

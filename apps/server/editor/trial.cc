#include "server/editor/trial.h"

#include <algorithm>

#include "server/editor/vetting.h"

namespace sluice::server {
namespace {

/// As Trials::dry_run() takes them, with this as the table's only check.
std::string keys_for_trial(CheckSpec check) {
  std::erase_if(check.arguments.children, [](const Node& argument) { return argument.key == "enabled"; });
  Node keys{.type = Node::Type::Map};
  keys.children.push_back(
      {.type = Node::Type::List, .children = {parse_yaml(write_check(check), "")}, .key = "checks"});
  try {
    return flow_yaml(keys);
  } catch (const Error& error) {
    throw HttpError(409, error.what());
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

Result dry_run(Service& service, const TableChecks& table, const Check& check) {
  return service.trials.dry_run(keys_for_trial(check.spec), table.table);
}

}  // namespace

Result try_check(Service& service, const SuiteChecks& suite, const TableChecks& table, const CheckSpec& spec,
                 const SuiteCheck* replaced) {
  table.require_readable();
  const Check check = vetted(suite, table, spec, replaced);
  Result result = dry_run(service, table, check);
  if (!may_lack_a_column(result)) return result;
  const std::optional<HttpError> refusal = refusal_of_unlisted_column(service.trials, suite, table, check, nullptr);
  if (refusal) throw HttpError(*refusal);
  return result;
}

void require_columns(Service& service, const SuiteChecks& suite, const TableChecks& table, const Check& check,
                     const SuiteCheck* replaced) {
  const std::optional<HttpError> refusal = refusal_of_unlisted_column(service.trials, suite, table, check, replaced);
  // JSON lists only the keys of its first records, and a run looks further for those that it needs.
  if (refusal && may_lack_a_column(dry_run(service, table, check))) throw HttpError(*refusal);
}

}  // namespace sluice::server

#include "server/editor/checks.h"

#include <algorithm>
#include <utility>

#include "base/assert.h"
#include "history/check_changes.h"
#include "server/editor/suite_checks.h"
#include "server/http/message.h"

namespace sluice::server {
namespace {

using history::CheckChange;

ListedChange::Kind kind_of(const CheckChange& change) {
  if (!change.before) return ListedChange::Kind::Added;
  return change.after ? ListedChange::Kind::Changed : ListedChange::Kind::Removed;
}

const CheckChange::State& latest_state(const CheckChange& change) {
  return change.after ? change.after.value() : change.before.value();
}

/// `changes` are newest first.
std::vector<CheckChange> those_of_check(const Workspace& workspace, std::vector<CheckChange> changes,
                                        std::string handle) {
  std::vector<CheckChange> found;
  for (CheckChange& change : changes) {
    if (workspace.check_handle(change.table, latest_state(change).id) != handle) continue;
    // This was the end of another check, which had the handle before.
    if (!change.after && !found.empty()) break;
    handle = change.before ? workspace.check_handle(change.table, change.before->id) : "";
    found.push_back(std::move(change));
  }
  return found;
}

/// What the suite calls the table that the history knows by this key.
std::string name_of_table(const SuiteState& suite, const std::string& key) {
  const auto found = std::ranges::find(suite.tables, key, key_of_table);
  return found != suite.tables.end() ? found->name : key;
}

ListedChange listed(const Workspace& workspace, const SuiteState& suite, CheckChange stored) {
  std::optional<history::MaskedFields> masks;
  if (suite.masks) masks = history::MaskedFields::of_table(stored.table, *suite.masks);
  const CheckChange change = with_masks(std::move(stored), masks);
  return {.id = change.id,
          .kind = kind_of(change),
          .table = name_of_table(suite, change.table),
          .handle = workspace.check_handle(change.table, latest_state(change).id),
          .name = latest_state(change).name,
          .who = change.who,
          .happened_at = change.happened_at,
          .before = change.before ? change.before->entry : "",
          .after = change.after ? change.after->entry : ""};
}

}  // namespace

CheckListing list_checks(const Workspace& workspace, const std::string& table) {
  const std::shared_ptr<const SuiteChecks> suite = checks_of_suite(workspace);
  const TableChecks& checks = suite->table_named(table, 404);
  CheckListing listing{.error = checks.error};
  for (const SuiteCheck& check : checks.checks)
    listing.checks.push_back({check.handle, check.name, check.shown.rule, check.entry, check.why_read_only,
                              check.is_enabled && checks.table.is_enabled});
  return listing;
}

std::string_view to_string(ListedChange::Kind kind) {
  switch (kind) {
    case ListedChange::Kind::Added:
      return "added";
    case ListedChange::Kind::Changed:
      return "changed";
    case ListedChange::Kind::Removed:
      return "removed";
  }
  unreachable();
}

std::vector<ListedChange> list_check_changes(const Workspace& workspace, const std::string& table,
                                             const std::string& handle) {
  const std::shared_ptr<const SuiteState> suite = workspace.suite();
  std::optional<std::string> key;
  if (!table.empty()) key = key_of_table(suite->table_named(table, 404));
  std::vector<CheckChange> stored =
      workspace.read([&](const Visit& visit) { return check_changes_of(visit.database, workspace.suite_key(), key); });
  if (!handle.empty()) stored = those_of_check(workspace, std::move(stored), handle);
  std::vector<ListedChange> changes;
  for (CheckChange& change : stored) changes.push_back(listed(workspace, *suite, std::move(change)));
  return changes;
}

std::string url_to_add_check(const std::string& table) { return "/checks/new?table=" + url_encoded(table); }

std::string url_to_edit_check(const std::string& handle) { return "/checks/" + url_encoded(handle) + "/edit"; }

}  // namespace sluice::server

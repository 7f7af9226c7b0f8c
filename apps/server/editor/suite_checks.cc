#include "server/editor/suite_checks.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "plan/masked_literals.h"
#include "server/editor/suite_text.h"
#include "server/http/message.h"
#include "server/past/batched_suite.h"
#include "suite/batch_keys.h"
#include "suite/check_id.h"
#include "suite/enabled.h"
#include "suite/rules/catalogue.h"
#include "suite/shared_keys.h"
#include "suite/table_checks.h"
#include "suite/variables.h"
#include "suite/whole_suite.h"

namespace sluice::server {
namespace {

/// Unset if a variable is not set, or the arguments do not suit the rule.
std::optional<Check> built(CheckSpec spec, const Variables& variables) {
  try {
    expand_variables(spec.arguments, variables);
    return build_check(std::move(spec), {});
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// As much of a check as its name is made of, with nothing in it that came from a variable.
Check for_naming(const CheckSpec& written, const std::optional<Check>& check) {
  Check named = check.value_or(Check{.spec = written, .rule = &find_rule(written.rule)});
  const Node* name = written.arguments.find("name");
  named.name = name != nullptr ? name->text : "";
  if (!may_hold_variables(written.arguments)) return named;
  const auto hide_if_not_written = [&](std::string& field) {
    if (!mentions_any(written.arguments, {field})) field = "${…}";
  };
  std::ranges::for_each(named.claim.fields, hide_if_not_written);
  std::ranges::for_each(named.claim.group_by, hide_if_not_written);
  return named;
}

void drop_defaults(Node& node) {
  node.text = without_defaults(node.text);
  std::ranges::for_each(node.children, drop_defaults);
}

/// An entry that cannot be put on one line is shown by its rule.
std::string entry_of(const CheckSpec& spec) {
  try {
    return write_check(spec);
  } catch (const Error&) {
    return spec.rule;
  }
}

std::vector<const Node*> entries_in(const Node* list) {
  if (list == nullptr || list->is_null()) return {};
  require_list_of_checks(*list);
  std::vector<const Node*> entries;
  for (const Node& entry : list->children) entries.push_back(&entry);
  return entries;
}

class TableReader {
 public:
  TableReader(const Workspace& workspace, const Guard& guard, const SuiteState::Table& table,
              const Variables& variables)
      : workspace_(workspace),
        guard_(guard),
        key_(key_of_table(table)),
        variables_(variables),
        named_{.name = table.name} {}

  /// Throws Error for an entry that names no rule, or for two checks of one name.
  std::vector<SuiteCheck> read(const WholeSuite& whole) && {
    std::vector<const Node*> nodes = entries_in(checks_in(whole.root, key_));
    std::vector<CheckSpec> written;
    for (const Node* node : nodes) {
      Node entry = *node;
      // A rule with no arguments may itself come from a variable.
      if (entry.is_scalar()) expand_variables(entry, variables_);
      written.push_back(read_check(entry));
    }
    const Node* span = table_key_in(whole.root, key_, kExpectEvery);
    const bool has_span = span != nullptr && !span->is_null();
    if (has_span) {
      nodes.push_back(span);
      written.push_back(CheckSpec(std::string(kExpectEvery)).add("span", *span));
    }
    assign_ids(written);
    for (const CheckSpec& spec : written) ++copies_[entry_of(spec)];
    for (size_t i = 0; i < written.size(); ++i) add(*nodes[i], written[i]);
    if (has_span) {
      checks_.back().is_table_key = true;
      checks_.back().why_read_only = "it is the table's key `expect_every`, so it can be changed only in the file";
    }
    const std::vector<std::string>& shared = whole.tables.at(key_).shared_checks;
    for (size_t i = 0; i < shared.size(); ++i)
      checks_[i].why_read_only = format("it comes from {}, so it can be changed only there", shared[i]);
    name_all();
    return std::move(checks_);
  }

 private:
  void add(const Node& node, CheckSpec written) {
    const std::optional<Check> check = built(written, variables_);
    const std::string entry = entry_of(written);
    const bool is_on = may_be_enabled(written.arguments, variables_);
    // A default may be a secret or a masked value.
    drop_defaults(written.arguments);
    const std::vector<MaskedUse> uses = guard_.uses_in(key_, written, check);
    const CheckSpec shown = without_masked_values(written, uses);
    // With the copies, so that a request that is repeated does not take a second one for the first.
    const std::string content = format("version {} {}", copies_.at(entry), entry);
    checks_.push_back({.position = checks_.size(),
                       .handle = workspace_.check_handle(key_, written.id),
                       .version = workspace_.check_handle(key_, content),
                       .shown = shown,
                       .entry = entry_of(shown),
                       .why_read_only = guard_.why_read_only(node, uses),
                       .file = node.file ? *node.file : "",
                       .is_enabled = is_on});
    named_.checks.push_back(for_naming(written, check));
  }

  void name_all() {
    name_checks(named_);
    // Without the table's columns, whatever a masked field is compared with may be a value in the wrong quotes.
    const std::vector<Column> no_columns;
    const ColumnIndex index(no_columns);
    const Masks masks = guard_.masks_of(key_);
    for (size_t i = 0; i < checks_.size(); ++i) {
      Check& check = named_.checks[i];
      MaskedLiterals(check, masks, &index).hide_in(check);
      checks_[i].name = guard_.knows_masks() ? check.name : check.spec.rule;
    }
  }

  const Workspace& workspace_;
  const Guard& guard_;
  std::string key_;
  const Variables& variables_;
  std::map<std::string, size_t> copies_;
  std::vector<SuiteCheck> checks_;
  /// It has a check for each of those.
  TableSpec named_;
};

}  // namespace

SuiteChecks::SuiteChecks(const Workspace& workspace, SuiteState suite_state)
    : state(std::move(suite_state)), guard(state.masks) {
  if (!state.error.empty()) return;
  const Node& root = state.whole->root;
  const Variables variables = variables_of_suite(root, Variables(with_any_batch_named(root, workspace.options().vars)));
  for (const SuiteState::Table& table : state.tables) {
    TableChecks& read = tables.emplace_back(table);
    try {
      read.checks = TableReader(workspace, guard, table, variables).read(*state.whole);
    } catch (const Error& error) {
      read.error = error.what();
    }
  }
}

const TableChecks& SuiteChecks::table_named(const std::string& name, int status) const {
  return tables[&state.table_named(name, status) - state.tables.data()];
}

SuiteChecks::Found SuiteChecks::find_if_any(const std::string& handle) const {
  for (const TableChecks& table : tables) {
    const auto found = std::ranges::find(table.checks, handle, &SuiteCheck::handle);
    if (found != table.checks.end()) return {&table, &*found};
  }
  return {};
}

SuiteChecks::Found SuiteChecks::find(const std::string& handle) const {
  const Found found = find_if_any(handle);
  if (found.check != nullptr) return found;
  require_readable();
  throw HttpError(404, "the suite has no such check; it may have been changed or removed", "id");
}

void SuiteChecks::require_readable() const {
  if (!state.error.empty()) throw HttpError(409, "the suite cannot be read: " + state.error);
  for (const TableChecks& table : tables) table.require_readable();
}

void TableChecks::require_readable() const {
  if (!error.empty()) throw HttpError(409, "the suite cannot be read: " + error);
}

std::shared_ptr<const SuiteChecks> checks_of_suite(const Workspace& workspace) {
  // Each state belongs to one workspace, and none takes the address of the one that is held here.
  static std::mutex mutex;
  static std::shared_ptr<const SuiteState> last_state;
  static std::shared_ptr<const SuiteChecks> last_checks;
  const std::shared_ptr<const SuiteState> state = workspace.suite();
  const std::scoped_lock lock(mutex);
  if (state != last_state) {
    last_checks = std::make_shared<const SuiteChecks>(workspace, *state);
    last_state = state;
  }
  return last_checks;
}

}  // namespace sluice::server

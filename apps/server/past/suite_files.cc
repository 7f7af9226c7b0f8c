#include "server/past/suite_files.h"

#include "base/fail.h"
#include "base/text.h"
#include "connect/open.h"
#include "plan/shared_masks.h"
#include "series/batched_table.h"
#include "server/http/message.h"
#include "server/past/batched_suite.h"
#include "suite/enabled.h"
#include "suite/history_keys.h"
#include "suite/labels.h"
#include "suite/table_keys.h"
#include "suite/variables.h"
#include "suite/whole_suite.h"

namespace sluice::server {
namespace {

/// A table that its suite does not name is called after its source, as in a report.
std::string name_of(const TableEntry& entry, const ParsedSuite& suite, const VariableValues& given,
                    const Variables& variables) {
  if (!entry.name.empty()) return entry.name;
  if (has_batches(entry)) return name_of_batched_table(suite, entry, given);
  return read_table_keys(entry, suite.folder(), {}, variables).name;
}

/// A mistake in them is told with the table's other keys, and must not hide the rest of the suite.
Labels own_labels_of(const TableEntry& entry, const Variables& variables) {
  try {
    Labels labels;
    labels.add_keys(entry.keys, variables);
    return labels;
  } catch (const Error&) {
    return {};
  }
}

bool may_be_in_database(const TableEntry& entry, const ParsedSuite& suite, const Variables& variables) {
  try {
    const TableSpec table = read_table_keys(entry, suite.folder(), {}, variables);
    return table.where.locations.empty() || is_database(table.where, table.options);
  } catch (const Error&) {
    return true;
  }
}

void read_outline(SuiteState& state, const VariableValues& given) {
  // A program that saves the file may have emptied it first, and that must not lift its masks.
  if (trim_unicode(state.suite.yaml).empty()) fail("{} is empty", state.suite.path);
  const ParsedSuite parsed(state.suite, state.whole);
  const Node& root = parsed.root();
  if (!root.is_map()) root.fail("a suite is a map with `checks` or `tables` at its top level");
  const Variables variables = variables_of_suite(root, Variables(with_any_batch_named(root, given)));
  state.masks = masks_by_table(root, variables);
  state.name = name_of_suite(root, variables);
  for (const TableEntry& entry : choose_tables(root, {}, {}).all) {
    const Labels labels = own_labels_of(entry, variables);
    state.tables.push_back({.name = name_of(entry, parsed, given, variables),
                            .is_named = !entry.name.empty(),
                            .has_source = entry.keys.find("source") != nullptr,
                            .may_be_in_database = may_be_in_database(entry, parsed, variables),
                            .owner = labels.owners.empty() ? "" : *labels.owners.begin(),
                            .tags = {labels.tags.begin(), labels.tags.end()},
                            .is_enabled = may_be_enabled(entry.keys, variables),
                            .has_batches = has_batches(entry)});
  }
}

SuiteState state_with(Suite suite, WholeSuite whole, const VariableValues& variables) {
  SuiteState state{.suite = std::move(suite), .whole = std::make_shared<const WholeSuite>(std::move(whole))};
  try {
    read_outline(state, variables);
  } catch (const Error& error) {
    state.error = error.what();
    state.tables.clear();
  }
  return state;
}

}  // namespace

std::string key_of_table(const SuiteState::Table& table) { return table.is_named ? table.name : ""; }

const SuiteState::Table& SuiteState::table_named(const std::string& table, int status, const std::string& key) const {
  if (!error.empty()) throw HttpError(409, "the suite cannot be read: " + error);
  std::vector<std::string> names;
  for (const Table& each : tables) {
    if (each.name == table) return each;
    names.push_back(each.name);
  }
  throw HttpError(status, format("the suite has no table named {}{}", quote(table), did_you_mean(table, names)), key);
}

std::shared_ptr<const SuiteState> SuiteFiles::state_of(const std::string& path) {
  // It is read under the lock, so that an older text never replaces a newer.
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const SuiteState>& state = states_[path];
  try {
    const WholeSuite* known = state ? state->whole.get() : nullptr;
    if (known != nullptr && is_as_on_disk(*known)) return state;
    Suite suite = Suite::from_file(path);
    WholeSuite whole = read_whole_suite(suite);
    // What could not be read may still be missing.
    if (known != nullptr && !whole.has_every_file && whole.files == known->files && whole.errors == known->errors)
      return state;
    state = std::make_shared<const SuiteState>(state_with(std::move(suite), std::move(whole), variables_));
  } catch (const Error& error) {
    if (state && state->error == error.what()) return state;
    state = std::make_shared<const SuiteState>(SuiteState{.suite = {.path = path}, .error = error.what()});
  }
  ++changes_;
  return state;
}

uint64_t SuiteFiles::count_changes() {
  std::vector<std::string> paths;
  {
    const std::scoped_lock lock(mutex_);
    for (const auto& [path, state] : states_) paths.push_back(path);
  }
  for (const std::string& path : paths) state_of(path);
  const std::scoped_lock lock(mutex_);
  return changes_;
}

}  // namespace sluice::server

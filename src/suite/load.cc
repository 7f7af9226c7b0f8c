// Joins a suite's tables with the data and the options that a run was given.
#include <algorithm>
#include <optional>
#include <utility>

#include "base/limits.h"
#include "suite/channels.h"
#include "suite/chosen_tables.h"
#include "suite/enabled.h"
#include "suite/history_keys.h"
#include "suite/query_tables.h"
#include "suite/select.h"
#include "suite/suite.h"
#include "suite/table_checks.h"
#include "suite/table_entries.h"
#include "suite/table_keys.h"
#include "suite/variables.h"
#include "suite/with_sources.h"

namespace sluice {
namespace {

constexpr size_t kUsualExamples = 10;
constexpr int kMostExamples = 1000;

const Node& top_level_of(const ParsedSuite& suite) {
  if (suite.suite().yaml.size() > kMaxSuiteBytes)
    fail("the suite is larger than the limit of {} MiB", kMaxSuiteBytes >> 20);
  const Node& root = suite.root();
  if (root.is_scalar() || root.is_list()) root.fail("a suite is a map with `checks` or `tables` at its top level");
  return root;
}

/// How many rows or anomalies to show: what the run says, or else what the suite does.
size_t limit_on_examples(const Node& root, std::string_view key, std::optional<int> option) {
  const auto refusal = [key] { return format("`{}` must be from 0 to {}", key, kMostExamples); };
  if (option) {
    if (*option < 0 || *option > kMostExamples) throw Error(refusal());
    return *option;
  }
  const Node* node = root.find(key);
  if (node == nullptr) return kUsualExamples;
  if (node->as_count() > kMostExamples) node->fail(refusal());
  return node->as_count();
}

bool gates_each_table(const Node& root) {
  const Node* gate = root.find("gate");
  return gate != nullptr && gate->as_choice({"suite", "table"}) == 1;
}

bool has_masks(const TableEntry& entry) {
  const Node* masked = entry.keys.find("masked");
  return masked != nullptr && (masked->is_scalar() || !masked->children.empty());
}

/// Loads the selected tables, and then each that their checks refer to.
class Loader {
 public:
  Loader(const ParsedSuite& suite, TableEntries entries, const Options& options, const Variables& variables)
      : suite_(suite), entries_(std::move(entries)), options_(options), variables_(variables) {}

  /// In the suite's order.
  std::vector<TableSpec> load() {
    for (size_t position = 0; position < entries_.all.size(); ++position) {
      if (entries_.all[position].selected) needed_.push_back(position);
    }
    std::vector<std::optional<TableSpec>> loaded(entries_.all.size());
    // Loading a table may add to `needed_`.
    for (size_t i = 0; i < needed_.size(); ++i) {
      const size_t position = needed_[i];
      loaded[position] = load_table(entries_.all[position]);
    }
    std::vector<TableSpec> tables;
    for (std::optional<TableSpec>& table : loaded) {
      if (!table) continue;
      add_guards(*table, options_.strict);
      name_checks(*table);
      tables.push_back(std::move(*table));
    }
    return tables;
  }

 private:
  TableSpec load_table(const TableEntry& entry) {
    if (entry.selected) require_fit_for_batches(entry.keys, suite_.root());
    TableSpec table = read_table_keys(entry, suite_.folder(), options_, variables_);
    std::vector<std::string> masked = table.masked;
    // A `to_filter` names the fields of another table.
    for (const TableEntry& other : entries_.all) {
      if (has_masks(other)) std::ranges::copy(other.keys.find("masked")->as_texts(), std::back_inserter(masked));
    }
    masked.insert(masked.end(), options_.mask.begin(), options_.mask.end());
    std::vector<std::string> table_names = entries_.names();
    if (entry.name.empty()) table_names.push_back(table.name);
    const CheckList checks(entry, suite_.suite().extra_checks, variables_);
    if (entry.selected) table.disabled_checks = checks.disabled();
    for (size_t i = 0; i < checks.size(); ++i) {
      table.checks.push_back(checks.build(i, table.options.locale.zone, masked));
      name_tables_of_query(table.checks.back(), table_names);
      need_tables_of(table.checks.back(), table.name);
    }
    return table;
  }

  void need_tables_of(const Check& check, const std::string& own_table) {
    for (const Measure& measure : check.claim.measures) {
      for (const std::string& name : measure.table_names()) {
        if (name == own_table) continue;
        const std::optional<size_t> position = entries_.find(name);
        if (!position) throw Error(check.place + entries_.say_unknown(name));
        if (std::ranges::find(needed_, *position) == needed_.end()) needed_.push_back(*position);
      }
    }
  }

  const ParsedSuite& suite_;
  const TableEntries entries_;
  const Options& options_;
  const Variables& variables_;
  /// Positions among the entries.
  std::vector<size_t> needed_;
};

std::string shown_name(const TableEntry& entry) { return entry.name.empty() ? "data" : entry.name; }

/// Returns them. Each can still be looked in.
std::vector<TableEntry> deselect_disabled(TableEntries& entries, const Variables& variables) {
  std::vector<TableEntry> disabled;
  for (TableEntry& entry : entries.all) {
    if (!entry.selected || is_enabled(entry.keys, variables)) continue;
    entry.selected = false;
    entry.takes_options &= entry.data.has_value();
    disabled.push_back(entry);
  }
  return disabled;
}

/// Whoever names a table, or gives it data that nothing looks in, expects it to be checked.
void refuse_disabled_that_are_asked_for(const std::vector<TableEntry>& disabled, const LoadedSuite& loaded,
                                        const Options& options) {
  for (const TableEntry& entry : disabled) {
    const bool is_named = !options.table.empty() && entry.name == options.table;
    const bool is_looked_in = std::ranges::count(loaded.tables, entry.name, &TableSpec::name) > 0;
    if (!is_named && (!entry.data || is_looked_in)) continue;
    entry.keys.find("enabled")->fail(
        format("the table {} is disabled, so it cannot be checked; enable it, or leave out {}",
               quote(shown_name(entry)), is_named ? "--table" : "its data"));
  }
}

void require_options_to_be_for_one_table(const ParsedSuite& suite, const TableEntries& entries,
                                         const Options& options) {
  const bool are_for_one_table = !suite.suite().extra_checks.empty() || options.settings.contains("publish") ||
                                 options.settings.contains("quarantine");
  if (are_for_one_table && std::ranges::count(entries.all, true, &TableEntry::selected) > 1) {
    fail("the suite has several tables ({}); say which one the options are for with --table NAME",
         list_of(entries.names(), 10));
  }
}

/// `only` may be null for all.
LoadedSuite load_selected(const ParsedSuite& suite, TableEntries entries, const Options& options,
                          const Variables& given, const std::set<std::string>* only = nullptr) {
  const Node& root = suite.root();
  const Variables variables = variables_of_suite(root, given);
  LoadedSuite loaded{.strict = options.strict};
  loaded.max_record_anomalies = limit_on_examples(root, "max_record_anomalies", options.max_record_anomalies);
  loaded.max_source_records = limit_on_examples(root, "max_source_records", options.max_source_records);
  loaded.has_masks = std::ranges::any_of(entries.all, has_masks);
  loaded.gates_each_table = gates_each_table(root);
  require_known_routes(root, variables);
  narrow_selection(entries, options.select, variables);
  const std::vector<TableEntry> disabled = deselect_disabled(entries, variables);
  for (const TableEntry& entry : disabled) loaded.disabled_tables.push_back(shown_name(entry));
  require_options_to_be_for_one_table(suite, entries, options);
  for (TableEntry& entry : entries.all) entry.selected &= only == nullptr || only->contains(entry.name);
  loaded.tables = Loader(suite, std::move(entries), options, variables).load();
  if (only != nullptr) loaded.disabled_tables.clear();
  refuse_disabled_that_are_asked_for(disabled, loaded, options);
  const std::optional<int64_t> keep_seconds = usual_seconds_to_keep(root, variables);
  for (TableSpec& table : loaded.tables) {
    if (!table.keep_seconds) table.keep_seconds = keep_seconds;
  }
  return loaded;
}

}  // namespace

LoadedSuite load_suite(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options,
                       const Variables& variables) {
  return load_selected(suite, choose_tables(top_level_of(suite), data, options), options, variables);
}

LoadedSuite load_some_tables(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options,
                             const Variables& variables, const std::set<std::string>& names) {
  return load_selected(suite, choose_tables(top_level_of(suite), data, options), options, variables, &names);
}

ChosenTables tables_to_check(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options,
                             const Variables& given) {
  TableEntries entries = choose_tables(top_level_of(suite), data, options);
  const Variables variables = variables_of_suite(suite.root(), given);
  narrow_selection(entries, options.select, variables);
  ChosenTables chosen;
  for (const TableEntry& entry : deselect_disabled(entries, variables)) chosen.disabled.push_back(shown_name(entry));
  std::ranges::copy_if(entries.all, std::back_inserter(chosen.enabled), &TableEntry::selected);
  return chosen;
}

LoadedSuite load_tables_with_sources(const ParsedSuite& suite, const Options& options, const Variables& variables,
                                     std::vector<std::string>& warnings) {
  TableEntries entries = choose_tables(top_level_of(suite), {}, options);
  const auto can_be_read = [](const TableEntry& entry) {
    return entry.selected && entry.keys.find("source") != nullptr;
  };
  const bool some_can_be_read = std::ranges::any_of(entries.all, can_be_read);
  for (TableEntry& entry : entries.all) {
    if (!some_can_be_read || !entry.selected || can_be_read(entry)) continue;
    entry.selected = false;
    warnings.push_back(format("the table {} was not checked, since it has no `source`", quote(entry.name)));
  }
  return load_selected(suite, std::move(entries), options, variables);
}

LoadedSuite load_suite(const Suite& suite, const std::vector<Data>& data, const Options& options,
                       const Variables& variables) {
  return load_suite(ParsedSuite(suite), data, options, variables);
}

}  // namespace sluice

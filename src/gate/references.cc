#include "gate/references.h"

#include <algorithm>
#include <map>

#include "suite/enabled.h"
#include "suite/query_tables.h"
#include "suite/table_entries.h"
#include "suite/variables.h"

namespace sluice {
namespace {

using Names = std::set<std::string>;

Names tables_read_by(const Check& check) {
  Names names;
  for (const Measure& measure : check.claim.measures)
    std::ranges::copy(measure.table_names(), std::inserter(names, names.end()));
  return names;
}

Names tables_mentioned_in(const Node& node, const std::vector<std::string>& tables) {
  const bool may_name_tables =
      node.key == "table" || node.key == "groups_from" || node.key == "sql" || node.key == "query";
  Names names;
  for (const std::string& table : tables) {
    if (may_name_tables && mentions_any(node, {table})) names.insert(table);
  }
  for (const Node& child : node.children) names.merge(tables_mentioned_in(child, tables));
  return names;
}

/// For a check of a table that is left out. One that cannot be built, as for want of a variable, may read any table
/// that it mentions.
Names tables_read_by_written(const Node& written, const std::vector<std::string>& tables, const Variables& variables) {
  try {
    if (!may_be_enabled(read_check(written).arguments, variables)) return {};
    Node expanded = written;
    expand_variables(expanded, variables);
    Check check = build_check(read_check(expanded), {});
    name_tables_of_query(check, tables);
    return tables_read_by(check);
  } catch (const Error&) {
    return tables_mentioned_in(written, tables);
  }
}

class Walker {
 public:
  Walker(const LoadedSuite& loaded, const Node& root, const Variables& given)
      : entries_(choose_tables(root, {}, {})), variables_(variables_of_suite(root, given)) {
    for (const TableSpec& table : loaded.tables) {
      if (!table.selected) continue;
      Names& names = direct_[table.name];
      for (const Check& check : table.checks) names.merge(tables_read_by(check));
    }
  }

  Names reached_from(const std::string& start) {
    Names reached;
    std::vector<std::string> to_visit = {start};
    while (!to_visit.empty()) {
      const Names& next = references_of(to_visit.back());
      to_visit.pop_back();
      for (const std::string& other : next) {
        if (other != start && reached.insert(other).second) to_visit.push_back(other);
      }
    }
    return reached;
  }

  [[nodiscard]] const Names& disabled() const { return disabled_; }

 private:
  const Names& references_of(const std::string& table) {
    if (!direct_.contains(table)) direct_[table] = read_left_out(table);
    return direct_.at(table);
  }

  Names read_left_out(const std::string& table) {
    const std::optional<size_t> position = entries_.find(table);
    if (!position) return {};
    const Node& keys = entries_.all[*position].keys;
    if (!may_be_enabled(keys, variables_)) {
      disabled_.insert(table);
      return {};
    }
    const Node* checks = keys.find("checks");
    if (checks == nullptr) return {};
    const std::vector<std::string> tables = entries_.names();
    Names names;
    for (const Node& written : checks->children) names.merge(tables_read_by_written(written, tables, variables_));
    return names;
  }

  const TableEntries entries_;
  const Variables variables_;
  std::map<std::string, Names> direct_;
  Names disabled_;
};

}  // namespace

References references_in(const LoadedSuite& loaded, const ParsedSuite& suite, const Variables& variables) {
  References references;
  if (!loaded.gates_each_table && std::ranges::none_of(loaded.tables, &TableSpec::is_stand_in)) {
    references.reached.resize(loaded.tables.size());
    return references;
  }
  Walker walker(loaded, suite.root(), variables);
  for (const TableSpec& table : loaded.tables)
    references.reached.push_back(table.selected ? walker.reached_from(table.name) : Names());
  references.disabled = walker.disabled();
  return references;
}

}  // namespace sluice

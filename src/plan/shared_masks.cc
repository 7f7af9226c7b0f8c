#include "plan/shared_masks.h"

#include <algorithm>
#include <optional>
#include <set>

#include "plan/masks.h"
#include "suite/history_keys.h"
#include "suite/mask_links.h"
#include "suite/suite.h"
#include "suite/variables.h"

namespace sluice {
namespace {

/// The keys of each table that a suite lists.
std::map<std::string, const Node*> tables_in(const Node& root, const std::string& name_if_unnamed) {
  const Node* listed = root.is_map() ? root.find("tables") : nullptr;
  if (listed == nullptr) return {{name_if_unnamed, &root}};
  std::map<std::string, const Node*> tables;
  for (const Node& keys : listed->children) tables[keys.key] = &keys;
  return tables;
}

/// The ways by which masks go from table to table.
class Flows {
 public:
  explicit Flows(const std::map<std::string, const Node*>& tables) {
    for (const auto& [name, keys] : tables) tables_.insert(name);
  }

  void add_table(const std::string& name) { tables_.insert(name); }

  void add_links(const std::string& table, const std::vector<MaskLink>& links) {
    for (const MaskLink& link : links) {
      for (const std::string& other : tables_meant_by(link)) add_link(table, other, link);
    }
  }

  /// These, and each table whose masks may reach one of them.
  [[nodiscard]] std::set<std::string> with_sources(std::set<std::string> tables) const {
    for (bool grew = true; grew;) {
      grew = false;
      for (const Flow& flow : flows_) grew |= tables.contains(flow.to) && tables.insert(flow.from).second;
    }
    return tables;
  }

  /// With the same tables as `own`.
  [[nodiscard]] MasksByTable spread(const MasksByTable& own) const {
    MasksByTable masks = own;
    for (bool grew = true; grew;) {
      grew = false;
      for (const Flow& flow : flows_) grew |= add_new(flow.carried(masks[flow.from]), masks[flow.to]);
    }
    std::erase_if(masks, [&](const auto& entry) { return !own.contains(entry.first); });
    return masks;
  }

 private:
  struct Flow {
    std::string from;
    std::string to;
    /// `ours` is of the table `to`.
    std::optional<MaskLink::Fields> fields;

    [[nodiscard]] std::vector<std::string> carried(const std::vector<std::string>& masked) const {
      if (!fields || masked.empty()) return masked;
      if (fields->theirs && !Masks(masked).touches(*fields->theirs)) return {};
      return fields->ours ? std::vector{*fields->ours} : masked;
    }
  };

  static bool add_new(const std::vector<std::string>& fields, std::vector<std::string>& masked) {
    const size_t before = masked.size();
    for (const std::string& field : fields) {
      if (std::ranges::count(masked, field) == 0) masked.push_back(field);
    }
    return masked.size() > before;
  }

  [[nodiscard]] std::set<std::string> tables_meant_by(const MaskLink& link) const {
    // A table that the suite does not name is named by its data, and may refer to itself so.
    if (!link.other_table || tables_.contains("")) return tables_;
    return {*link.other_table};
  }

  void add_link(const std::string& table, const std::string& other, const MaskLink& link) {
    Flow flow{other, table, link.fields};
    flows_.push_back(flow);
    if (!link.is_mutual) return;
    std::swap(flow.from, flow.to);
    if (flow.fields) std::swap(flow.fields->ours, flow.fields->theirs);
    flows_.push_back(std::move(flow));
  }

  std::set<std::string> tables_;
  std::vector<Flow> flows_;
};

}  // namespace

MasksByTable masks_by_table(const Node& root, const Variables& given) {
  const Variables variables = variables_of_suite(root, given);
  const std::map<std::string, const Node*> tables = tables_in(root, "");
  MasksByTable own;
  for (const auto& [name, keys] : tables) own[name] = masks_of_table(*keys, variables);
  if (std::ranges::all_of(own, [](const auto& entry) { return entry.second.empty(); })) return own;
  Flows flows(tables);
  for (const auto& [name, keys] : tables) flows.add_links(name, mask_links_of_table(*keys, variables));
  return flows.spread(own);
}

MasksByTable masks_of_loaded_tables(const LoadedSuite& loaded, const std::vector<std::string>& of_run, const Node& root,
                                    const Variables& given) {
  MasksByTable own;
  std::set<std::string> names;
  bool has_masks = loaded.has_masks || !of_run.empty();
  for (const TableSpec& table : loaded.tables) {
    own[table.name] = table.masked;
    names.insert(table.name);
    has_masks |= !table.masked.empty();
  }
  if (!has_masks || loaded.tables.empty()) return own;

  const Variables variables = variables_of_suite(root, given);
  const std::map<std::string, const Node*> tables = tables_in(root, loaded.tables.front().name);
  Flows flows(tables);
  for (const std::string& name : names) flows.add_table(name);
  for (const auto& [name, keys] : tables) flows.add_links(name, mask_links_of_table(*keys, variables));
  // A run can be given checks that are in no file.
  for (const TableSpec& table : loaded.tables) {
    for (const Check& check : table.checks) flows.add_links(table.name, mask_links_of(check.spec, variables));
  }
  for (const std::string& name : flows.with_sources(names)) {
    if (!names.contains(name) && tables.contains(name)) own[name] = masks_of_table(*tables.at(name), variables);
    std::ranges::copy(of_run, std::back_inserter(own[name]));
  }
  return flows.spread(own);
}

}  // namespace sluice

#include "suite/table_entries.h"

#include <algorithm>
#include <utility>

#include "base/fail.h"
#include "base/os/file_status.h"
#include "base/text.h"
#include "store/location.h"
#include "suite/query_tables.h"
#include "suite/rules/arguments.h"
#include "suite/settings.h"
#include "suite/unknown_keys.h"

namespace sluice {
namespace {

bool is_key_of_suite(const Node& entry) {
  return std::ranges::find(suite_keys(), entry.key, &Parameter::name) != suite_keys().end();
}

TableEntry entry_at_top_level(const Node& root, const std::string& name) {
  TableEntry entry{name, root};
  entry.keys.type = Node::Type::Map;
  std::erase_if(entry.keys.children, is_key_of_suite);
  return entry;
}

std::vector<TableEntry> entries_under(const Node& tables, const Node& root) {
  for (const Node& key : root.children) {
    if (&key == &tables || is_key_of_suite(key)) continue;
    refuse_key_at_top_level(key, keys_at_top_level(), "under one of the `tables`");
  }
  if (!tables.is_map() || tables.children.empty())
    tables.fail("`tables` must be a map from each table's name to its keys");
  std::vector<TableEntry> entries;
  for (const Node& keys : tables.children) entries.push_back({keys.key, keys});
  return entries;
}

/// Whether there is `table: name` anywhere in the node, or if `by_query`, a query that reads that table.
bool refers_to(const Node& node, const std::string& name, bool by_query) {
  if ((node.key == "table" && node.text == name) || (by_query && is_query_that_reads(node, name))) return true;
  return std::ranges::any_of(node.children, [&](const Node& child) { return refers_to(child, name, by_query); });
}

bool awaits_data(const TableEntry& entry) {
  return !entry.data && entry.keys.find("source") == nullptr && entry.keys.find("checks") != nullptr;
}

class Chooser {
 public:
  Chooser(const Node& root, const Options& options)
      : table_option_(options.table),
        has_selectors_(!options.select.empty()),
        names_its_tables_(root.find("tables") != nullptr) {
    if (names_its_tables_) {
      entries_.all = entries_under(*root.find("tables"), root);
    } else {
      entries_.all.push_back(entry_at_top_level(root, table_option_));
    }
  }

  void bind(const Data& data) {
    if (!data.table.empty() || data.source) {
      bind_to_one_table(data);
      return;
    }
    const auto is_table = [this](const std::string& name) { return entries_.find(name) || is_referred_to(name); };
    std::vector<Data> pieces;
    for (const std::string& location : data.locations) pieces.push_back(split_binding(location, is_table));
    for (Data& piece : pieces) bind_to_one_table(std::move(piece));
  }

  TableEntries finish() && {
    adopt_queried_table();
    select();
    entries_.assign_options();
    return std::move(entries_);
  }

 private:
  [[nodiscard]] bool is_referred_to(const std::string& name, bool by_query = true) const {
    return std::ranges::any_of(entries_.all, [&](const TableEntry& entry) {
      const Node* checks = entry.keys.find("checks");
      return checks != nullptr && refers_to(*checks, name, by_query);
    });
  }

  TableEntry& entry_named(const std::string& name) {
    if (const auto position = entries_.find(name)) return entries_.all[*position];
    if (is_referred_to(name)) return entries_.all.emplace_back(name);
    TableEntry& first = entries_.all[0];
    if (names_its_tables_ || !first.name.empty()) throw Error(entries_.say_unknown(name));
    first.name = name;
    return first;
  }

  TableEntry& entry_for_unnamed(const Data& data) {
    if (!names_its_tables_) return entries_.all[0];
    if (!table_option_.empty()) {
      const auto position = entries_.find(table_option_);
      if (!position) throw Error(entries_.say_unknown(table_option_));
      return entries_.all[*position];
    }
    if (entries_.all.size() == 1) return entries_.all[0];
    if (!data.locations.empty()) {
      if (const auto named_as_file = entries_.find(stem_of(data.locations[0]))) return entries_.all[*named_as_file];
    }
    if (std::ranges::count_if(entries_.all, awaits_data) != 1) {
      fail("the suite has several tables ({}); say which one this data is with --table NAME, or write NAME=DATA{}",
           list_of(entries_.names(), 10), has_selectors_ ? "; if it is a selector, put a comma before it" : "");
    }
    return *std::ranges::find_if(entries_.all, awaits_data);
  }

  void bind_to_one_table(Data data) {
    const bool is_unnamed = data.table.empty();
    if (is_unnamed) data.table = table_of_unnamed_data_;
    TableEntry& entry = data.table.empty() ? entry_for_unnamed(data) : entry_named(data.table);
    if (is_unnamed) table_of_unnamed_data_ = entry.name;
    // Files can be joined into one table, but rows in memory cannot.
    if (entry.data && (entry.data->source || data.source)) fail("the table {} is given twice", quote(entry.name));
    if (!entry.data) entry.data = Data{.source = data.source};
    entry.data->locations.insert(entry.data->locations.end(), data.locations.begin(), data.locations.end());
  }

  /// A query names its check's own table as it does any other. So checks that have been left with no data are those of
  /// the first table that only queries refer to.
  void adopt_queried_table() {
    TableEntry& own = entries_.all[0];
    if (names_its_tables_ || !own.name.empty() || !awaits_data(own)) return;
    const auto queried = std::find_if(entries_.all.begin() + 1, entries_.all.end(), [this](const TableEntry& entry) {
      return !is_referred_to(entry.name, /*by_query=*/false);
    });
    if (queried == entries_.all.end()) return;
    own.name = queried->name;
    own.data = queried->data;
    entries_.all.erase(queried);
  }

  void select() {
    if (!names_its_tables_) {
      entries_.all[0].selected = true;
      return;
    }
    const std::string& only = table_option_.empty() ? table_of_unnamed_data_ : table_option_;
    if (!only.empty() && !entries_.find(only)) throw Error(entries_.say_unknown(only));
    for (TableEntry& entry : entries_.all) entry.selected = only.empty() || entry.name == only;
  }

  const std::string& table_option_;
  bool has_selectors_;
  /// Whether the suite has `tables`, rather than the keys of one table at its top level.
  bool names_its_tables_;
  TableEntries entries_;
  std::string table_of_unnamed_data_;
};

/// Whether its first folder or file exists, or is a pattern of folders.
bool may_be_path(const std::string& location) {
  const std::string first_name = location.substr(0, location.find('/'));
  const bool is_folder = first_name.size() < location.size();
  return os::status_of(first_name) || (is_folder && first_name.find_first_of("*?[") != std::string::npos);
}

}  // namespace

std::optional<size_t> TableEntries::find(const std::string& name) const {
  const auto found = std::ranges::find(all, name, &TableEntry::name);
  if (name.empty() || found == all.end()) return std::nullopt;
  return found - all.begin();
}

std::vector<std::string> TableEntries::names() const {
  std::vector<std::string> names;
  for (const TableEntry& entry : all) {
    if (!entry.name.empty()) names.push_back(entry.name);
  }
  return names;
}

std::string TableEntries::say_unknown(const std::string& name) const {
  return format("the suite has no table named {}{}", quote(name), did_you_mean(name, names()));
}

void TableEntries::assign_options() {
  const auto is_selected_and_bound = [](const TableEntry& entry) { return entry.selected && entry.data; };
  const bool some_are_bound = std::ranges::any_of(all, is_selected_and_bound);
  for (TableEntry& entry : all) entry.takes_options = entry.selected && (entry.data || !some_are_bound);
}

TableEntries choose_tables(const Node& root, const std::vector<Data>& data, const Options& options) {
  Chooser chooser(root, options);
  for (const Data& item : data) chooser.bind(item);
  return std::move(chooser).finish();
}

Data split_binding(const std::string& location, const std::function<bool(const std::string&)>& is_table) {
  const size_t mark = location.find_first_of("=/:");
  const bool starts_with_name = mark != std::string::npos && mark > 0 && location[mark] == '=';
  if (!starts_with_name) return {"", {location}};
  const std::string name = location.substr(0, mark);
  if (may_be_path(location) && !is_table(name)) return {"", {location}};
  return {name, {location.substr(mark + 1)}};
}

}  // namespace sluice

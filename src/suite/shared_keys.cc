#include "suite/shared_keys.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "base/attempt.h"
#include "base/fail.h"
#include "base/text.h"
#include "suite/overrides.h"
#include "suite/settings.h"

namespace sluice {
namespace {

/// Gathers the checks that come before a table's own.
class SharedChecks {
 public:
  SharedChecks(const Node& sets, bool has_every_set) : sets_(sets), has_every_set_(has_every_set) {}

  std::vector<Node> checks;
  SharedKeys told;

  void add_sets_of(const Node& keys) {
    const Node* use = keys.find("use");
    if (use == nullptr || use->is_null()) return;
    // No set takes the place of a check of another that is listed beside it.
    const size_t further = checks.size();
    for (const Node& name : items_of(*use)) attempt(told.errors, [&] { add_set(name); });
    drop_overridden(further, {checks.begin() + static_cast<ptrdiff_t>(further), checks.end()});
  }

  void add_checks_of(const Node& defaults) {
    const Node* list = defaults.find("checks");
    if (list == nullptr || !is_list_of_checks(*list)) return;
    drop_overridden(checks.size(), list->children);
    add(*list, "`defaults`");
  }

  /// Drops those of the first `count` checks whose place one of `nearer` takes.
  void drop_overridden(size_t count, const std::vector<Node>& nearer) {
    if (count == 0) return;
    const Overrides overrides(nearer);
    std::vector<Node> all = std::exchange(checks, {});
    std::vector<std::string> origins = std::exchange(told.origins_of_checks, {});
    for (size_t i = 0; i < all.size(); ++i) {
      if (i < count && overrides.replace(all[i])) continue;
      checks.push_back(std::move(all[i]));
      told.origins_of_checks.push_back(std::move(origins[i]));
    }
  }

  bool is_list_of_checks(const Node& list) {
    return attempt(told.errors, [&] { require_list_of_checks(list); });
  }

 private:
  void add_set(const Node& name) {
    if (!name.is_scalar()) name.fail("`use` takes the name of one of the `check_sets`, or a list of them");
    if (!used_.insert(name.text).second) return;
    if (const Node* set = sets_.find(name.text)) {
      if (set->is_list()) add(*set, "the set " + quote(name.text));
    } else if (has_every_set_) {
      std::vector<std::string> names;
      for (const Node& each : sets_.children) names.push_back(each.key);
      name.fail(format("`check_sets` has no set named {}{}", quote(name.text), did_you_mean(name.text, names)));
    }
  }

  void add(const Node& list, const std::string& origin) {
    for (const Node& check : list.children) {
      checks.push_back(check);
      told.origins_of_checks.push_back(origin + bracketed_place(check));
    }
  }

  const Node& sets_;
  bool has_every_set_;
  std::set<std::string> used_;
};

/// The map's entry of that key, which it gains if it has none.
Node& entry_of(Node& map, const std::string& key) {
  map.type = Node::Type::Map;
  const auto found = std::ranges::find(map.children, key, &Node::key);
  return found != map.children.end() ? *found : map.children.emplace_back(Node{.key = key});
}

void add_default(Node& table, const Node& key) {
  if (key.key == "checks" || key.key == "use") return;
  if (key.key == "masked" || key.key == "tags") {
    add_items(table, key);
  } else if (table.find(key.key) == nullptr) {
    entry_of(table, key.key) = key;
  }
}

}  // namespace

SharedKeys share_keys(Node& table, const std::vector<const Node*>& defaults, const Node& sets, bool has_every_set) {
  SharedChecks shared(sets, has_every_set);
  for (const Node* keys : defaults | std::views::reverse) {
    shared.add_sets_of(*keys);
    shared.add_checks_of(*keys);
  }
  shared.add_sets_of(table);
  std::erase_if(table.children, [](const Node& entry) { return entry.key == "use"; });
  for (const Node* keys : defaults) {
    for (const Node& key : keys->children) add_default(table, key);
  }
  if (shared.checks.empty()) return std::move(shared.told);
  Node& own = entry_of(table, "checks");
  if (!shared.is_list_of_checks(own)) own.children.clear();
  own.type = Node::Type::List;
  shared.drop_overridden(shared.checks.size(), own.children);
  own.children.insert(own.children.begin(), shared.checks.begin(), shared.checks.end());
  return std::move(shared.told);
}

void add_items(Node& map, const Node& entry) {
  if (map.find(entry.key) == nullptr) {
    entry_of(map, entry.key) = entry;
    return;
  }
  Node& own = entry_of(map, entry.key);
  Node list{.type = Node::Type::List, .key = own.key, .file = own.file, .line = own.line};
  std::set<std::string> texts;
  for (const Node* part : {&entry, &std::as_const(own)}) {
    for (const Node& item : items_of(*part)) {
      if (!item.is_scalar() || texts.insert(item.text).second) list.children.push_back(item);
    }
  }
  own = std::move(list);
}

std::span<const Node> items_of(const Node& node) {
  return node.is_list() ? std::span(node.children) : std::span(&node, 1);
}

void require_key_of_table(const Node& entry) {
  if (entry.key != "checks" && entry.key != "use") find_setting(entry);
}

void require_list_of_checks(const Node& entry) {
  if (!entry.is_list() && !entry.is_null())
    entry.fail(format("`{}` must be a list: start each check with `- `", entry.key));
}

size_t size_of(const Node& node) {
  constexpr size_t kLeast = 8;
  size_t size = kLeast + node.key.size() + node.text.size();
  for (const Node& child : node.children) size += size_of(child);
  return size;
}

std::string bracketed_place(const Node& node, std::string_view lead) {
  return node.file ? format(" ({}{}, line {})", lead, *node.file, node.line) : "";
}

}  // namespace sluice

#include "import/ledger.h"

#include <algorithm>

#include "base/fail.h"
#include "base/text.h"

namespace sluice::importing {
namespace {

bool has_value(const Node& node) { return node.is_scalar() || !node.children.empty(); }

/// What a path calls a child.
std::string step_to(const Node& parent, size_t position) {
  const Node& child = parent.children[position];
  if (parent.is_map()) return child.key;
  const std::string name = label_at(child, "name");
  return name.empty() ? std::to_string(position + 1) : name;
}

}  // namespace

const Node* Ledger::find(const Node& map, std::string_view key) {
  const Node* node = map.find(key);
  if (node != nullptr) read_.insert(node);
  return node;
}

const Node* Ledger::entry(const Node& map, std::string_view key) {
  const Node* node = find(map, key);
  return node != nullptr && !node->is_null() ? node : nullptr;
}

const Node& Ledger::required(const Node& map, std::string_view key) {
  const Node* node = entry(map, key);
  if (node == nullptr) map.fail(format("`{}` is missing", key));
  return *node;
}

std::string Ledger::text(const Node& map, std::string_view key) {
  const Node* node = entry(map, key);
  return node != nullptr ? node->as_text() : "";
}

const std::vector<Node>& Ledger::items(const Node& map, std::string_view key) {
  static const std::vector<Node> none;
  const Node* list = entry(map, key);
  if (list != nullptr && !list->is_list()) list->fail(format("`{}` must be a list", key));
  return list != nullptr ? list->children : none;
}

const std::string& Ledger::name_of(const Node& map) {
  const std::string& name = required(map, "name").as_text();
  if (name.empty()) map.fail("`name` is empty");
  return name;
}

void Ledger::pass_over(const Node& map, std::string_view harmless) {
  for (const std::string& key : split(harmless, ' ')) {
    if (const Node* node = map.find(key)) account_for(*node);
  }
}

void Ledger::account_for(const Node& node) { accounted_for_.insert(&node); }

std::vector<Ledger::Unread> Ledger::unread(const Node& node) const {
  std::vector<Unread> found;
  if (!accounted_for_.contains(&node)) gather_unread(node, "", found);
  return found;
}

void Ledger::gather_unread(const Node& node, const std::string& path, std::vector<Unread>& found) const {
  for (size_t i = 0; i < node.children.size(); ++i) {
    const Node& child = node.children[i];
    if (accounted_for_.contains(&child) || !has_value(child)) continue;
    if (node.is_map() && !read_.contains(&child)) {
      found.push_back({&child, path});
    } else if (!child.is_scalar()) {
      gather_unread(child, (path.empty() ? "" : path + ".") + step_to(node, i), found);
    }
  }
}

void Ledger::refuse_unread(const Node& node) const {
  std::vector<std::string> keys;
  for (const Unread& each : unread(node)) keys.push_back("`" + each.entry->key + "`");
  if (!keys.empty()) fail("{} {} no counterpart", join_words(keys), keys.size() == 1 ? "has" : "have");
}

std::string label_at(const Node& map, std::string_view key) {
  const Node* node = map.find(key);
  return node != nullptr && node->is_scalar() ? node->text : "";
}

std::string chosen(const Node& node, const std::vector<std::string>& choices) {
  return choices[node.as_choice(choices)];
}

}  // namespace sluice::importing

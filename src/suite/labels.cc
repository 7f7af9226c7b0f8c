#include "suite/labels.h"

#include <algorithm>
#include <optional>

#include "base/fail.h"
#include "base/text.h"
#include "suite/check_spec.h"
#include "suite/shared_keys.h"
#include "suite/variables.h"

namespace sluice {
namespace {

std::string label_at(const Node& node, const std::string& text) {
  const std::string_view label = trim_unicode(text);
  if (label.empty()) node.fail(format("`{}` has an empty name", node.key));
  return std::string(label);
}

}  // namespace

std::string owner_in(const Node& node) { return label_at(node, node.as_text()); }

std::vector<std::string> labels_in(const Node& node) {
  std::vector<std::string> labels;
  for (const std::string& text : node.as_texts()) {
    std::string label = label_at(node, text);
    if (std::ranges::count(labels, label) == 0) labels.push_back(std::move(label));
  }
  return labels;
}

void Labels::add_keys(const Node& keys, const Variables& variables) {
  if (const std::optional<Node> owner = expanded_entry(keys, "owner", variables)) owners.insert(owner_in(*owner));
  if (const std::optional<Node> listed = expanded_entry(keys, "tags", variables))
    std::ranges::copy(labels_in(*listed), std::inserter(tags, tags.end()));
}

void Labels::add_table(const TableEntry& entry, const Variables& variables) {
  add_keys(entry.keys, variables);
  const Node* checks = entry.keys.find("checks");
  if (checks == nullptr) return;
  require_list_of_checks(*checks);
  for (const Node& item : checks->children) {
    // A rule that stands alone has no arguments, and may be a variable.
    if (!item.is_scalar()) add_keys(read_check(item).arguments, variables);
  }
}

std::string say_nothing_has(std::string_view kind, const std::string& name, const std::set<std::string>& known) {
  return format("no table or check has the {} {}{}", kind, quote(name),
                did_you_mean(name, {known.begin(), known.end()}));
}

}  // namespace sluice

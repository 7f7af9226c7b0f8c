#include "server/scans/trial_suite.h"

#include <algorithm>
#include <memory>
#include <vector>

#include "base/fail.h"
#include "base/text.h"
#include "suite/batch_keys.h"
#include "suite/check_spec.h"
#include "suite/shared_keys.h"
#include "suite/whole_suite.h"

namespace sluice::server {
namespace {

void erase_keys(Node& map, const std::vector<std::string>& keys) {
  std::erase_if(map.children, [&](const Node& entry) { return std::ranges::count(keys, entry.key) > 0; });
}

Node& entry_of(Node& map, const std::string& key) {
  const auto found = std::ranges::find(map.children, key, &Node::key);
  if (found == map.children.end()) fail("the suite no longer has {}", quote(key));
  return *found;
}

bool quarantines(const Node& entry) {
  const CheckSpec check = read_check(entry);
  const Node* on_fail = check.arguments.find("on_fail");
  return on_fail != nullptr && lower(on_fail->text) == "quarantine";
}

/// A dry run writes nothing, but a check can quarantine only if there is somewhere to do so, and `across` looks in what
/// is published.
bool needs_destinations(const Node& entry) {
  return quarantines(entry) || read_check(entry).arguments.find("across") != nullptr;
}

void replace_checks(Node& table, const Node& keys) {
  erase_keys(table, {"checks", std::string(kExpectEvery)});
  if (std::ranges::none_of(keys.find("checks")->children, needs_destinations))
    erase_keys(table, {"publish", "quarantine"});
  for (const Node& entry : keys.children) add_items(table, entry);
}

}  // namespace

ParsedSuite suite_for_trial(const Suite& suite, const std::string& table, const std::string& keys) {
  const auto whole = std::make_shared<WholeSuite>(read_whole_suite(suite));
  if (!whole->errors.empty()) throw Error(whole->errors[0]);
  Node& root = whole->root;
  erase_keys(root, {"notify"});
  Node& own = table.empty() ? root : entry_of(entry_of(root, "tables"), table);
  erase_keys(own, {"enabled"});
  if (!keys.empty()) replace_checks(own, parse_yaml(keys, ""));
  return {suite, whole};
}

}  // namespace sluice::server

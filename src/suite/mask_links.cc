#include "suite/mask_links.h"

#include <algorithm>
#include <initializer_list>

#include "sluice/error.h"
#include "suite/groups.h"
#include "suite/shared_keys.h"
#include "suite/variables.h"

namespace sluice {
namespace {

using Name = std::optional<std::string>;

class LinkReader {
 public:
  LinkReader(const CheckSpec& check, const Variables& variables) : check_(check), variables_(variables) {}

  std::vector<MaskLink> read() && {
    // An unchanged row has the same values in both.
    if (check_.rule == "matches_table") {
      for (const Name& table : names_under({"table"})) links_.push_back({table});
    }
    // The key of a row that fails is one of the other table's.
    if (check_.rule == "not_exists_in") add_keys(names_under({"fields"}), names_under({"to", "fields"}), false);
    if (check_.rule == "reconcile")
      add_keys(names_under({"by", "group_by"}), names_under({"to_by", "by", "group_by"}), true);
    add_listed_groups();
    return std::move(links_);
  }

 private:
  [[nodiscard]] Name name_in(Node node) const {
    try {
      expand_variables(node, variables_);
      return node.as_text();
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  /// Those of the first of these keys that the check has.
  [[nodiscard]] std::vector<Name> names_under(std::initializer_list<std::string_view> keys) const {
    std::vector<Name> names;
    for (const std::string_view key : keys) {
      const Node* argument = check_.arguments.find(key);
      if (argument == nullptr) continue;
      for (const Node& item : items_of(*argument)) names.push_back(name_in(item));
      break;
    }
    return names;
  }

  void add_keys(const std::vector<Name>& ours, const std::vector<Name>& theirs, bool is_mutual) {
    for (const Name& table : names_under({"table"})) {
      for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i)
        links_.push_back({table, MaskLink::Fields{ours[i], theirs[i]}, is_mutual});
    }
  }

  void add_listed_groups() {
    const std::vector<Name> ours = names_under({"group_by"});
    const std::vector<Name> listed = names_under({"groups_from"});
    for (size_t i = 0; i < std::min(ours.size(), listed.size()); ++i) {
      const Name& text = listed[i];
      if (!text) {
        links_.push_back({std::nullopt, MaskLink::Fields{ours[i], std::nullopt}});
      } else if (const std::optional<ColumnOfTable> theirs = column_of_table_in(*text)) {
        links_.push_back({theirs->table, MaskLink::Fields{ours[i], theirs->column}});
      }
    }
  }

  const CheckSpec& check_;
  const Variables& variables_;
  std::vector<MaskLink> links_;
};

}  // namespace

std::vector<MaskLink> mask_links_of(const CheckSpec& check, const Variables& variables) {
  return LinkReader(check, variables).read();
}

std::vector<MaskLink> mask_links_of_table(const Node& keys, const Variables& variables) {
  std::vector<MaskLink> links;
  const Node* checks = keys.is_map() ? keys.find("checks") : nullptr;
  if (checks == nullptr) return links;
  for (const Node& entry : checks->children) {
    if (const std::optional<CheckSpec> check = check_if_readable(entry))
      std::ranges::move(mask_links_of(*check, variables), std::back_inserter(links));
  }
  return links;
}

}  // namespace sluice

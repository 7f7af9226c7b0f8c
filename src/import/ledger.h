// Hands out the keys of another tool's document, and remembers which. What no importer asked for is then listed, so a
// key can be dropped only by naming it as harmless.
#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "yaml/node.h"

namespace sluice::importing {

/// Nodes are known by their address, so they must be the document's own and not copies. To be handed a key says nothing
/// of the keys inside its value: each of those has to be asked for too.
class Ledger {
 public:
  struct Unread {
    const Node* entry;
    /// The keys, and the names or positions of the items, that lead to it, as in `models.orders.config`.
    std::string parent;
  };

  /// The entry of a map, even if it has no value, or null.
  const Node* find(const Node& map, std::string_view key);
  /// The entry of a map, or null if it is absent or has no value.
  const Node* entry(const Node& map, std::string_view key);
  /// The same, but throws Error in place of null.
  const Node& required(const Node& map, std::string_view key);
  /// The text of an entry that may be absent. Throws Error if it is not one value.
  std::string text(const Node& map, std::string_view key);
  /// The items of a list that may be absent. Throws Error if it is something else.
  const std::vector<Node>& items(const Node& map, std::string_view key);
  /// The name of a table or a column that is declared by `map`. Throws Error if it has none.
  const std::string& name_of(const Node& map);

  /// Accounts for those entries of the map, with all that is in them, whose keys have no bearing on any verdict.
  /// `harmless` is separated by spaces.
  void pass_over(const Node& map, std::string_view harmless);
  /// Accounts for a node and all that is in it, once it has been listed as a whole or found to be switched off.
  void account_for(const Node& node);

  /// The outermost entries inside the node that are not accounted for. One with no value asks for nothing.
  [[nodiscard]] std::vector<Unread> unread(const Node& node) const;
  /// Throws Error if there are any.
  void refuse_unread(const Node& node) const;

 private:
  void gather_unread(const Node& node, const std::string& path, std::vector<Unread>& found) const;

  std::unordered_set<const Node*> read_;
  std::unordered_set<const Node*> accounted_for_;
};

/// The text of an entry, for a message or a search. This does not account for it.
std::string label_at(const Node& map, std::string_view key);

/// The one of `choices` that the node names, in whatever case. Throws Error if it names none.
std::string chosen(const Node& node, const std::vector<std::string>& choices);

}  // namespace sluice::importing

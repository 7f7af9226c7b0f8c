// What a table is given by `defaults` and by the sets that it uses.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "yaml/node.h"

namespace sluice {

struct SharedKeys {
  /// As WholeSuite::TableOrigin::shared_checks.
  std::vector<std::string> origins_of_checks;
  std::vector<std::string> errors;
};

/// Adds to a table's keys, and takes `use` out. The nearest `defaults` come first. `masked`, `tags`, `use` and `checks`
/// add up, and of any other key the nearest value stands. Unless `has_every_set`, an unknown one is no error of its
/// own.
SharedKeys share_keys(Node& table, const std::vector<const Node*>& defaults, const Node& sets, bool has_every_set);

/// Adds the items of `entry` to the map's own entry of that key, which it gains if it has none.
void add_items(Node& map, const Node& entry);

/// Those of a list, or else the one value.
std::span<const Node> items_of(const Node& node);

// Each throws Error otherwise.
void require_key_of_table(const Node& entry);
void require_list_of_checks(const Node& entry);

/// About what it counts for against the limit on a suite's size.
size_t size_of(const Node& node);

/// ` (a.yaml, line 3)`, with `lead` after the bracket, or nothing for what is in no file.
std::string bracketed_place(const Node& node, std::string_view lead = "");

}  // namespace sluice

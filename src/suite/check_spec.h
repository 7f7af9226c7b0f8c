// A check as plain data, with the one reader and the one writer of an entry of `checks`.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <optional>
#include "yaml/node.h"

namespace sluice {

/// Its texts are as a suite holds them, so a `${NAME}` in one stands for a variable. build_check() tells whether its
/// arguments suit its rule.
struct CheckSpec {
  explicit CheckSpec(std::string rule_name) : rule(std::move(rule_name)) {}

  // Each adds an argument after those that it has.
  CheckSpec& add(std::string_view key, std::string text);
  CheckSpec& add(std::string_view key, const std::vector<std::string>& texts);
  CheckSpec& add(std::string_view key, Node value);

  std::string rule;
  /// A map, in the order written. It knows its place if it was read from a file.
  Node arguments{.type = Node::Type::Map};
  /// What the history knows it by, once assign_ids() has seen all the checks of its table.
  std::string id;
};

/// Reads the arguments whichever way they were written: in the short form, under the rule, or beside it. `field` and
/// `fields` become the one that the rule has. Throws Error unless the entry names one rule.
CheckSpec read_check(const Node& entry);
/// Nothing for a check that cannot be read, which is refused when it is built.
std::optional<CheckSpec> check_if_readable(const Node& entry);

/// The entry on one line, without its `- `, and in the short form if it can be. Throws Error for an unknown rule.
std::string write_check(const CheckSpec& spec);

}  // namespace sluice

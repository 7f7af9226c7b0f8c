// Writes names, values and conditions in the language of `filter` and `satisfies`.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "yaml/node.h"

namespace sluice::importing {

using Texts = std::vector<std::string>;

/// A column's name, in quotes only if it needs them.
std::string sql_name(std::string_view name);
/// A text literal.
std::string sql_text(std::string_view text);
/// A number or a boolean as it stands, and any other scalar as a text literal.
std::string sql_value(const Node& scalar);
/// A user's own SQL, made safe to put in brackets. Throws Error unless it is one whole expression.
std::string sql_fragment(std::string_view sql);
/// The conditions joined by `AND` or `OR`. Throws Error if there are none.
std::string sql_join(const Texts& conditions, std::string_view word);
/// True where the condition is false or null.
std::string sql_not_true(std::string_view condition);

/// A list of values to look for.
struct Values {
  Texts items;
  /// Whether the items are SQL, such as numbers, that compare by value and not by spelling.
  bool is_sql = false;

  /// The list less its nulls. It is SQL if it holds only numbers and booleans.
  static Values of(const Node& list);
  /// The condition that `subject` is one of them, which is null where it is missing.
  [[nodiscard]] std::string hold(const std::string& subject) const;
};

}  // namespace sluice::importing

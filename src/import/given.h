// The arguments of another tool's check. It notes which are read, so that none is ignored by accident.
#pragma once

#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "import/draft.h"

namespace sluice::importing {

/// The entry of a map, or null if it is absent or has no value.
const Node* entry(const Node& map, std::string_view key);
/// The same, but throws Error in place of null.
const Node& required(const Node& map, std::string_view key);
/// The text of an entry, or nothing if it is not a scalar.
std::string text_at(const Node& map, std::string_view key);
/// The items of a list that may be absent. Throws Error if it is something else.
const std::vector<Node>& items_at(const Node& map, std::string_view key);
/// The name of a table or a column that is declared by `map`. Throws Error if it has none.
const std::string& declared_name(const Node& map);

/// Throws Error if any text in the node would be rendered by dbt.
void refuse_jinja(const Node& node);
/// The column that a piece of dbt's SQL names. Throws Error if it computes something instead.
std::string dbt_column(const std::string& sql);

class Given {
 public:
  /// dbt pastes arguments into SQL, where Great Expectations takes them as values.
  enum class Tool { Dbt, Gx };

  explicit Given(Tool tool) : tool_(tool) {}

  /// Adds the entries of a map. Of two with one key, the first counts.
  void add_all(const Node* map);
  void add(Node argument);

  [[nodiscard]] bool is_dbt() const { return tool_ == Tool::Dbt; }

  /// Null if it is absent or has no value. Throws Error if its value is known only when the tool runs.
  const Node* find(std::string_view key);
  const Node& get(std::string_view key);
  std::string text(std::string_view key, const std::string& otherwise);
  bool flag(std::string_view key, bool otherwise);
  /// A condition in SQL, or nothing.
  std::string condition(std::string_view key);
  /// The column that the check is on.
  std::string column();
  std::string column(std::string_view key);
  Texts columns(std::string_view key);
  /// `quote_key` is dbt's argument for whether they are text.
  Values values(std::string_view key, std::string_view quote_key);
  /// One value, in SQL.
  [[nodiscard]] std::string value(const Node& scalar) const;
  Bound bound(std::string_view key, bool strict);
  /// The suite's name for the table in dbt's `ref(...)` or `source(...)`.
  std::string relation(std::string_view key);

  /// For arguments that have no bearing on the verdict.
  void ignore(std::initializer_list<std::string_view> keys);
  /// Throws Error if an argument has a value and was not read.
  void refuse_unread() const;

 private:
  const Node* take(std::string_view key);

  Tool tool_;
  std::vector<Node> arguments_;
  std::set<std::string, std::less<>> read_;
};

}  // namespace sluice::importing

// Who owns a table or a check, and how it is tagged.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "context/variables.h"
#include "suite/table_entries.h"

namespace sluice {

// Each throws Error for an empty name.
std::string owner_in(const Node& node);
/// One name or a list of them, each once.
std::vector<std::string> labels_in(const Node& node);

/// Those of some tables and checks, read from the suite's text, so that no table need be loaded.
struct Labels {
  /// Adds the `owner` and `tags` among the keys of a table, or the arguments of a check.
  void add_keys(const Node& keys, const Variables& variables);
  /// Adds those of a table and of each of its checks. Throws Error for a check that cannot be read.
  void add_table(const TableEntry& entry, const Variables& variables);

  std::set<std::string> owners;
  std::set<std::string> tags;
};

/// `no table or check has the owner "x"`, with the nearest of `known`. `kind` is `owner` or `tag`.
std::string say_nothing_has(std::string_view kind, const std::string& name, const std::set<std::string>& known);

}  // namespace sluice

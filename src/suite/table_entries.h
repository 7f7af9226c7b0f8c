// Which tables a suite has, which data each was given, and which of them a run checks.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "sluice/data.h"
#include "sluice/options.h"
#include "yaml/node.h"

namespace sluice {

/// A table as the suite has it, with its keys not yet read.
struct TableEntry {
  /// Empty for the one table of a suite that names none, unless the run names it.
  std::string name;
  Node keys;
  /// What the run was given for it.
  std::optional<Data> data;
  bool selected = false;
  /// Whether Options::settings are for this table.
  bool takes_options = false;
};

struct TableEntries {
  /// In the suite's order, and then those that only a check and some data name.
  std::vector<TableEntry> all;

  /// Its position in `all`.
  [[nodiscard]] std::optional<size_t> find(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> names() const;
  /// For an error, with the nearest name.
  [[nodiscard]] std::string say_unknown(const std::string& name) const;
  /// Sets each `takes_options`, by which tables are selected now.
  void assign_options();
};

/// `root` is the top level of a suite, which is a map or null. Throws Error if its outline is not that of a suite, or
/// if there is no telling which table is meant by some data or by Options::table.
TableEntries choose_tables(const Node& root, const std::vector<Data>& data, const Options& options);

/// `NAME=DATA` names a table, unless it is the path of something, as `day=1/part.csv` may be, and no table has that
/// name.
Data split_binding(const std::string& location, const std::function<bool(const std::string&)>& is_table);

}  // namespace sluice

// A table's checks together: their ids, their names, and those that Sluice adds.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "suite/suite.h"
#include "suite/table_entries.h"

namespace sluice {

/// The enabled checks of one table, read and with their ids, but not yet built.
class CheckList {
 public:
  /// `extra` are entries in YAML for a selected table, in which nothing is a variable. Throws Error for an entry that
  /// names no rule, or a variable that is not set.
  CheckList(const TableEntry& entry, const std::vector<std::string>& extra, const Variables& variables);

  [[nodiscard]] size_t size() const { return written_.size(); }
  [[nodiscard]] const std::string& rule_at(size_t position) const { return written_[position].rule; }
  /// As build_check().
  [[nodiscard]] Check build(size_t position, const Zone& zone, const std::vector<std::string>& masked) const;
  /// As TableSpec::disabled_checks.
  [[nodiscard]] const std::vector<std::string>& disabled() const { return disabled_; }

 private:
  std::vector<CheckSpec> written_;
  /// For each of those that has variables, the same with their values.
  std::vector<std::optional<CheckSpec>> expanded_;
  std::vector<std::string> disabled_;
};

/// Adds the checks that keep an empty or malformed table from passing by accident, unless its own have taken them over.
/// A table that is not selected keeps only these, as strict as its own checks on those two things.
void add_guards(TableSpec& table, bool strict);

/// Names each check that has no `name`. Throws Error if two were given the same.
void name_checks(TableSpec& table);

/// Whether add_guards() gave a check this id, so that no suite lists it.
bool is_id_of_guard(std::string_view id);

}  // namespace sluice

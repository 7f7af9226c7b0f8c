// Whose past a scan belongs to.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "history/database.h"
#include "history/masked_fields.h"

namespace sluice::history {

struct LineageKey {
  enum class Kind {
    Table = 0,
    /// Its `suite` is only a file's name, and its checks' ids are their names.
    FromVersion1 = 1,
    /// For what befalls a run as a whole.
    Run = 2,
  };

  std::string env;
  /// From Location::suite_key().
  std::string suite;
  /// Empty for the one table of a suite that takes its name from each day's file.
  std::string table;
  Kind kind = Kind::Table;

  bool operator==(const LineageKey&) const = default;
};

struct Lineage {
  int64_t id = 0;
  LineageKey key;
  /// The table's latest.
  std::string name;
  /// What has been hidden in all that is stored of it.
  MaskedFields masks;
  /// Those under which its rows' identities were made.
  std::vector<std::string> row_masks;
  int64_t keep_seconds = 0;
  /// The scan of its source that was run last, whatever its number.
  int64_t last_recorded = 0;

  bool operator==(const Lineage&) const = default;
};

std::optional<Lineage> find_lineage(const Database& database, const LineageKey& key);
Lineage find_or_add_lineage(const Database& database, const LineageKey& key, const std::string& name);
Lineage lineage_numbered(const Database& database, int64_t id);
/// Stores its name, masks and time to keep.
void update_lineage(const Database& database, const Lineage& lineage);

/// Gives `heir` the scans that version 1 stored under `old`, if no table has taken them yet.
void adopt(const Database& database, const LineageKey& old, const std::map<std::string, std::string>& check_ids_by_name,
           const LineageKey& heir);

/// The part of a history that someone is looking at.
struct Scope {
  std::string env;
  /// Unset for every suite.
  std::optional<std::string> suite;
  /// From Location::old_suite_key().
  std::optional<std::string> old_suite;
  /// Empty for every table.
  std::string table;

  [[nodiscard]] bool has_suite_of(const Lineage& lineage) const;
};

std::vector<Lineage> all_lineages(const Database& database);
/// Those of its env and suite, whatever their tables are called.
std::vector<Lineage> lineages_of_suites(const Database& database, const Scope& scope);
/// Those of them whose latest name is its table's.
std::vector<Lineage> lineages_of_tables(const Database& database, const Scope& scope);

}  // namespace sluice::history

// A suite, once it has been read and joined with the command line.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <functional>
#include <set>
#include "context/variables.h"
#include "sluice/sluice.h"
#include "store/locate.h"
#include "suite/batch_keys.h"
#include "suite/check.h"
#include "suite/parsed_suite.h"

namespace sluice {

class Table;
struct OpenRequest;

/// Opens a table's rows. It throws Error as a provider does.
using TableOpener = std::function<std::unique_ptr<Table>(const OpenRequest&)>;

/// The batch of a table that a scan checks.
struct ScannedBatch {
  NamedBatch named;
  /// Differs once its rows do. Empty if there is no telling.
  std::string fingerprint;
  /// It is expected, and is not there.
  bool is_absent = false;
};

struct TableSpec {
  std::string name;
  /// Whether the name is the suite's or the user's, rather than that of whichever file was given.
  bool named = true;
  /// False for a table that is read only because another's check refers to it.
  bool selected = true;
  /// Whether it was given other data than the suite's `source`, as a sample or a fix.
  bool is_stand_in = false;
  TableLocation where;
  /// Set instead of locations for rows in memory.
  std::shared_ptr<Source> source;
  ReadOptions options;
  std::vector<std::string> masked;
  /// How long the history keeps its rows. Unset if the table does not say.
  std::optional<int64_t> keep_seconds;
  std::string publish;
  std::string quarantine;
  /// A count if that is set, else the share.
  std::optional<uint64_t> max_quarantined_rows;
  Share max_quarantined_share{Value::decimal(1, 1), "10%"};
  std::vector<Check> checks;
  /// What a report says of each check that is not enabled.
  std::vector<std::string> disabled_checks;
  std::string owner;
  std::vector<std::string> tags;

  std::optional<Batching> batching;
  /// Set by a run of batches, for the tables that its scan checks.
  std::optional<ScannedBatch> batch;
  /// If set, it stands in for the provider, as when the rows are only some of those at `where`.
  TableOpener opener;

  /// Besides those that Sluice adds, which are all that a table has if it is not selected.
  [[nodiscard]] bool has_own_checks() const { return !std::ranges::all_of(checks, &Check::added); }
  /// Whether it is a frame or an engine's table, whose rows the caller can ask for after the run.
  [[nodiscard]] bool is_held_by_caller() const { return source != nullptr; }
};

struct LoadedSuite {
  std::vector<TableSpec> tables;
  /// The names of those that the run would have checked, had they been enabled.
  std::vector<std::string> disabled_tables;
  size_t max_record_anomalies = 10;
  size_t max_source_records = 10;
  bool strict = false;
  /// Whether any of the suite's tables has `masked`, even one that the run does not read.
  bool has_masks = false;
  /// Whether each table has a gate of its own, as `gate: table` says.
  bool gates_each_table = false;
};

/// The tables to check and those that they refer to, each with its data and with the checks that Sluice adds.
/// Throws Error for any fault in the suite or the options. A table may still have no data.
LoadedSuite load_suite(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options,
                       const Variables& variables);
/// The same, and of the tables that it would check, only those under these names in the suite.
LoadedSuite load_some_tables(const ParsedSuite& suite, const std::vector<Data>& data, const Options& options,
                             const Variables& variables, const std::set<std::string>& names);
LoadedSuite load_suite(const Suite& suite, const std::vector<Data>& data, const Options& options,
                       const Variables& variables);

}  // namespace sluice

// Past scans' counts and verdicts, in SQLite. No cell value is ever stored.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/sqlite.h"
#include "history/location.h"
#include "sluice/result.h"

namespace sluice {

/// Which table's past this is.
struct Lineage {
  /// From suite_key().
  std::string suite;
  /// Empty for the one table of a suite that takes its name from each day's file.
  std::string table;
};

/// How version 1 knew a table and its checks: by the suite file's name alone, and by the checks' displayed names.
struct OldLineage {
  Lineage lineage;
  std::map<std::string, std::string> ids_by_name;
};

struct PastScan {
  struct Table {
    Lineage lineage;
    std::string name;
    uint64_t rows = 0;
    int64_t failed_checks = 0;
    bool accepted = false;
  };

  int64_t id = 0;
  std::string started_at;
  bool open = false;
  std::vector<Table> tables;
};

/// What the history tells of a scan once it has it.
struct RecordedScan {
  struct OfCheck {
    std::vector<PastResult> trend;
    std::optional<int64_t> failing_since;
  };

  int64_t id = 0;
  /// For each table, and each of its checks.
  std::vector<std::vector<OfCheck>> tables;
};

/// Which tables to show or accept. What is not set matches all.
struct HistoryFilter {
  std::optional<std::string> suite;
  std::optional<std::string> old_suite;
  std::string table;
};

/// Any number of processes may use one history at once. Failures throw Error.
class History {
 public:
  enum class Use { Read, Write, Rehearse };

  /// Creates it if need be, and makes sure that it can be written.
  static History create(const std::string& path);
  /// One that exists.
  static History open(const std::string& path, Use use);
  /// For a dry run: it answers as create() would, but nothing is stored. It keeps other runs waiting while it lives.
  static History rehearse(const std::string& path);

  /// Gives `lineage` the scans that version 1 stored under `old`, unless a table has taken them already.
  void adopt(const OldLineage& old, const Lineage& lineage);

  /// The counts of the last 10 passing scans before `before`, back to the last accepted one: the table's rows, or
  /// if `check_id` is not empty, what that check observed. A scan of an empty table is never among them.
  [[nodiscard]] std::vector<uint64_t> baseline(const Lineage& lineage, const std::string& check_id,
                                               int64_t before) const;

  struct Entry {
    Lineage lineage;
    const TableResult* table;
    struct Check {
      std::string id;
      std::optional<uint64_t> observed_count;
      /// One that Sluice adds is stored all the same, so that a pass ends its run of failures, but is not listed.
      bool added = false;
    };
    std::vector<Check> checks;
  };
  struct NewScan {
    /// The next number, unless one is given.
    std::optional<int64_t> id;
    std::string started_at;
    bool gate_open = false;
    std::vector<Entry> entries;
  };
  /// The answer has a table for each of the entries.
  RecordedScan record(const NewScan& scan);

  /// Stores that the gate of a recorded scan was closed after all.
  void close_gate(const Lineage& lineage, int64_t scan);

  /// The most recent, oldest first.
  [[nodiscard]] std::vector<PastScan> scans(const HistoryFilter& filter, int64_t most) const;
  /// The checks of the table's last scan, each with its recent results.
  [[nodiscard]] std::vector<CheckResult> trends(const Lineage& lineage, int64_t most) const;
  /// Makes a scan the start of the baselines of those of its tables that match and had rows, whether or not its gate
  /// was open. Returns their names.
  std::vector<std::string> accept(int64_t scan, const HistoryFilter& filter);

 private:
  History(const std::string& path, std::string name, Use use);
  void store_table(const Entry& entry, int64_t scan, bool gate_open);
  /// Once the table is stored.
  [[nodiscard]] std::vector<RecordedScan::OfCheck> past_of(const Entry& entry, int64_t scan) const;
  [[nodiscard]] std::vector<PastResult> trend(const Lineage& lineage, const std::string& check_id, int64_t before,
                                              int64_t most) const;
  void begin() const;
  void commit() const;

  Use use_;
  std::string name_;
  Sqlite database_;
};

}  // namespace sluice

// Past scans' counts and verdicts, in SQLite. No cell value is ever stored.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/sqlite.h"
#include "sluice/result.h"

namespace sluice {

/// Which table's past this is.
struct Lineage {
  /// The suite file's name, without its folder.
  std::string suite;
  /// Empty for the one table of a suite that takes its name from each day's file.
  std::string table;
};

struct PastScan {
  struct Table {
    Lineage lineage;
    std::string name;
    uint64_t rows = 0;
    int64_t failed_checks = 0;
  };

  int64_t id = 0;
  std::string started_at;
  bool open = false;
  bool accepted = false;
  std::vector<Table> tables;
};

/// `.sluice/history.db` beside a suite.
std::string default_history_path(const std::string& suite_path);

/// Any number of processes may use one history at once. Failures throw Error.
class History {
 public:
  /// Creates it if need be, and makes sure that it can be written.
  static History create(const std::string& path);
  /// One that exists.
  static History open(const std::string& path);

  /// The counts of the last 10 passing scans before `before`, back to the last accepted one: the table's rows, or
  /// if `check` is not empty, what that check observed.
  [[nodiscard]] std::vector<uint64_t> baseline(const Lineage& lineage, const std::string& check, int64_t before) const;

  struct Entry {
    Lineage lineage;
    TableResult* table;
    struct Check {
      std::optional<uint64_t> observed_count;
      /// One that Sluice adds is stored all the same, so that a pass ends its run of failures, but is not listed.
      bool added = false;
    };
    std::vector<Check> checks;
  };
  /// Stores a run under `id`, or else the next number, which it sets in the result with each check's trend.
  void record(Result& result, const std::vector<Entry>& entries, std::optional<int64_t> id);

  /// The most recent, oldest first: of one suite and one table, unless those are empty.
  [[nodiscard]] std::vector<PastScan> scans(const std::string& suite, const std::string& table, int64_t most) const;
  /// The checks of the table's last scan, each with its recent results.
  [[nodiscard]] std::vector<CheckResult> trends(const Lineage& lineage, int64_t most) const;
  /// Makes a scan the start of every baseline that it is part of, whether or not its gate was open.
  void accept(int64_t scan);

 private:
  History(const std::string& path, bool writable);

  [[nodiscard]] std::vector<PastResult> trend(const Lineage& lineage, const std::string& check, int64_t before,
                                              int64_t most) const;

  std::string name_;
  Sqlite database_;
};

}  // namespace sluice

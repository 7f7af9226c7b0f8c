// Which of a run's tables may be published. A gate that has closed never opens again.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "gate/references.h"
#include "judge/verdict.h"
#include "plan/planner.h"

namespace sluice {

/// A table that fails closes every gate, or under `gate: table` only its own and those of the tables that refer to it,
/// directly or through others. Either way, a table whose gate is open refers only to such tables.
class Gates {
 public:
  Gates() = default;
  /// All are open, but for those that are held back by the tables named in `closed`, which another scan has checked.
  Gates(const PlannedSuite& suite, const References& references, const std::set<std::string>& closed = {});

  /// For a fault of the table's own.
  void close(size_t table) { failed_.insert(table); }
  /// Closes each table that has a verdict which does so.
  void close_for(const Verdicts& verdicts);

  [[nodiscard]] bool is_open(size_t table) const;
  [[nodiscard]] bool all_are_open() const { return failed_.empty(); }
  /// The tables with faults of their own that this one refers to. None if the suite has one gate.
  [[nodiscard]] std::vector<size_t> holding_back(size_t table) const;
  /// Those of another scan that hold it back.
  [[nodiscard]] const std::vector<std::string>& held_from_outside(size_t table) const {
    return held_from_outside_[table];
  }
  /// The names of all whose checks could hold it back, in this run or another. None if the suite has one gate.
  [[nodiscard]] const std::set<std::string>& possible_holders(size_t table) const { return possible_holders_[table]; }
  /// The tables whose gates are open. Under `gate: table`, each comes after those that it refers to, but in a cycle.
  [[nodiscard]] std::vector<size_t> open_tables() const;

  /// Fails each Quarantined Verdict or CheckResult of a table, if its gate is closed.
  template <typename Outcome>
  void withdraw_quarantine(size_t table, std::vector<Outcome>& outcomes) const {
    if (is_open(table)) return;
    for (Outcome& outcome : outcomes) fail_if_quarantined(outcome, "nothing is set aside, since the gate is closed");
  }

 private:
  bool is_one_gate_ = true;
  /// For each table: itself, and those of the run that it reaches. Empty sets if there is one gate.
  std::vector<std::set<size_t>> reached_;
  std::vector<std::set<std::string>> possible_holders_;
  std::vector<std::vector<std::string>> held_from_outside_;
  std::set<size_t> failed_;
};

}  // namespace sluice

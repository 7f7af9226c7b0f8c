// Which rows of one table quarantine sets aside. Every executor is led through the same steps, so all agree.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "plan/planner.h"
#include "table/failed_rows.h"

namespace sluice {

class RowPicker {
 public:
  /// A check that sets its rows aside, with what it found in the whole table.
  struct Candidate {
    const PlannedCheck* check;
    const Metric* in_whole_table;
  };

  /// Picks at once. It measures again as needed, and keeps what it measured in `kept`, which must outlive it.
  RowPicker(const Plan& plan, size_t table, const std::vector<Candidate>& checks, const Resources& resources,
            std::deque<Metric>& kept);

  /// For the native executor.
  [[nodiscard]] FailedRows rows() const;
  /// The same rows, for a table that stays in its database.
  [[nodiscard]] const std::vector<Plan::Step>& steps() const { return steps_; }
  /// How many rows a `unique` check sets aside, and some of them.
  [[nodiscard]] uint64_t count_of(const PlannedCheck& check) const;
  [[nodiscard]] const Metric* examples_of(const PlannedCheck& check) const;

 private:
  struct Taken {
    const PlannedCheck* check;
    const Metric* rows;
  };

  [[nodiscard]] const Measure& measure_of(const PlannedCheck& check) const { return plan_.measures[check.measures[0]]; }
  void pick_among_clashes(const std::vector<Candidate>& keys);
  /// One round, in which each key picks in turn. Returns whether any now takes another number of rows.
  bool pick_again(const std::vector<Candidate>& keys);
  void take(const PlannedCheck& check, const Metric& rows);
  void let_back_in(const PlannedCheck& key);
  [[nodiscard]] const Metric& losers_among_the_rest(const Candidate& key);

  const Plan& plan_;
  size_t table_;
  const Resources& resources_;
  std::deque<Metric>& kept_;
  std::vector<Plan::Step> steps_;
  /// What the steps leave set aside.
  std::vector<Taken> taken_;
};

}  // namespace sluice

#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "measure/measure.h"
#include "measure/metric.h"
#include "measure/statistic_state.h"

namespace sluice {

/// Some rows, as one measure sees them.
struct RowsOfGroups {
  std::span<const GroupId> groups;
  /// As Rows::select() gives them.
  const uint8_t* outcomes = nullptr;
  /// The operand of an Aggregate that has one.
  const Vector* values = nullptr;
  /// The id of each, or null if they follow one another from `first`.
  const RowId* ids = nullptr;
  RowId first = 0;
};

/// What one measure has found in each of many groups.
class GroupCounts {
 public:
  /// The measure must outlive it. `memory` is as for Aggregate::new_state().
  GroupCounts(const Measure& measure, uint64_t memory);

  /// Whether it takes in values, and does not only count rows.
  static bool needs_values(const Measure& measure);

  void grow_to(size_t groups);
  [[nodiscard]] size_t size() const { return by_outcome_[kPassed].size(); }
  void add(const RowsOfGroups& rows);
  /// As StatisticState::merge().
  void merge(const GroupCounts& other, std::span<const GroupId> theirs, std::span<const GroupId> ours);

  /// Sets the counts and `own` of the metric. Groups are read in ascending order, each at most once.
  void read(GroupId group, Metric& metric);
  [[nodiscard]] std::optional<RowId> first_failed(GroupId group) const {
    if (group >= first_failed_.size() || first_failed_[group] == kNoRow) return std::nullopt;
    return first_failed_[group];
  }

 private:
  static constexpr size_t kPassed = 1;
  static constexpr RowId kNoRow = UINT64_MAX;

  void add_all_but_passes(const RowsOfGroups& rows);
  [[nodiscard]] uint64_t count(uint8_t outcome, GroupId group) const {
    return group < by_outcome_[outcome].size() ? by_outcome_[outcome][group] : 0;
  }

  const Measure& measure_;
  /// For each Truth, the rows of each group. Most rows pass, and the others' lists grow only once they are needed.
  std::array<std::vector<uint64_t>, 4> by_outcome_;
  std::vector<RowId> first_failed_;
  /// If it needs values.
  std::unique_ptr<StatisticState> state_;
};

}  // namespace sluice

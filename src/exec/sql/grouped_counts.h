#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "exec/sql/group_columns.h"
#include "exec/sql/measure_counts.h"

namespace sluice {

/// Takes a measure that has a Grouping, in one query that gives a row for each group.
class GroupedCounts {
 public:
  /// `looked_in` is the table that a Lookup looks in, and `other` that of the grouping. The measure must outlive this.
  /// Throws Untranslatable.
  GroupedCounts(const QueriedTable& table, const Measure& measure, const std::optional<Relation>& looked_in,
                const std::optional<QueriedTable>& other);

  [[nodiscard]] const MeasureSql& sql() const { return counts_.front().sql(); }

  struct Taken {
    /// With no `groups`.
    Metric overall;
    GroupOutcome groups;
    /// For those of the worst groups whose rows are to be sought, in order: what is true of just their rows.
    std::vector<std::string> is_in_worst;
  };
  [[nodiscard]] Taken take();
  /// The part of the table in which to look for `most` examples, if there is one.
  [[nodiscard]] std::optional<QueriedTable> rows_of_worst(const Taken& taken, size_t most) const;

 private:
  struct Side {
    /// `keys` has the SQL of each GroupColumn.
    Side(QueriedTable whole, const std::vector<std::string>& keys, const std::string& condition);

    QueriedTable table;
    SharedQuery query;
  };

  /// The rows that the measure selects, with columns for their groups.
  [[nodiscard]] const QueriedTable& rows() const { return own_.table; }
  [[nodiscard]] std::vector<std::string> keys_in(std::string GroupColumn::* table) const;
  void add_other(const QueriedTable& other);
  /// The group's columns, and then their spellings if its rows may be looked for.
  [[nodiscard]] std::vector<std::string> items() const;
  /// Empty if it cannot be said.
  [[nodiscard]] std::string rows_spelled(std::span<const Cell> spellings) const;

  const Measure& measure_;
  const Grouping& grouping_;
  std::vector<GroupColumn> columns_;
  Side own_;
  std::optional<Side> other_;
  /// In the order of a GroupTest's metrics.
  std::deque<MeasureCounts> counts_;
};

}  // namespace sluice

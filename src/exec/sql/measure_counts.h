#pragma once

#include <optional>
#include <string>

#include "exec/sql/aggregated_values.h"
#include "exec/sql/queried_table.h"
#include "measure/metric.h"

namespace sluice {

/// Asks a shared query for a measure's counts and figure, and reads them from its answers: those about the whole table,
/// or about the group that it has come to. It pays no heed to the measure's Grouping.
class MeasureCounts {
 public:
  /// `looked_in` is the table that a Lookup looks in. The others must outlive this. Throws Untranslatable.
  MeasureCounts(const QueriedTable& table, SharedQuery& query, const Measure& measure,
                const std::optional<Relation>& looked_in);
  MeasureCounts(const MeasureCounts&) = delete;

  [[nodiscard]] const MeasureSql& sql() const { return sql_; }
  /// Sets the four counts and `own`.
  void read(Metric& metric) const;

 private:
  /// For a condition that is empty if it is never true.
  Answer<uint64_t> count_if_possible(const std::string& condition);
  [[nodiscard]] std::string unasserted_rows() const;
  void ask_for_clashes(const Uniqueness& uniqueness);
  void ask_for_failed_lookups();
  void ask_for_neighbours();
  void ask_for_figure(const Aggregate& aggregate);

  const QueriedTable& table_;
  SharedQuery& query_;
  MeasureSql sql_;
  Answer<uint64_t> selected_;
  Answer<uint64_t> missing_;
  Answer<uint64_t> unreadable_;
  Answer<uint64_t> failed_;
  /// Empty if its kind has none.
  Answer<decltype(Metric::own)> own_;
  std::optional<AggregatedValues> values_;
};

}  // namespace sluice

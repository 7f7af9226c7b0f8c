// Taking a measure in each group of rows, and finding the groups that fail.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "measure/census.h"
#include "measure/measure.h"
#include "measure/metric.h"

namespace sluice {

/// How far a group lies from passing, or nothing if it passes. It is given one metric for each of Grouping::parts(),
/// and then one for the other table. Of each, only the four counts and `own` are set. Any thread may call it.
using GroupTest = std::function<std::optional<double>(std::span<const Metric>)>;

/// A group is the rows that the measure's filter selects and whose keys are equal. Missing equals missing. A row whose
/// key cannot be read is in the group of the missing key, and is unreadable for each measure.
struct Grouping {
  std::vector<ExprPtr> keys;
  /// More measures of the same rows, which the test needs beside the one that is grouped. They have its filter.
  std::vector<Measure> alongside;

  /// A table whose rows fall into the same groups, and may make more.
  std::optional<OtherTable> other;
  /// What is taken in each of its groups. Its operand is OtherTable::values, which is empty to count rows.
  const Statistic* statistic_of_other = nullptr;
  /// Whether that table only lists the groups that must have rows. Its keys with a missing part then list none.
  bool other_lists_groups = false;

  /// What becomes of the groups.
  enum class Purpose : uint8_t {
    Test,          ///< Each is put to `test`.
    Census,        ///< All are listed.
    Distribution,  ///< The same, and the last of `keys` is the value whose distribution is wanted.
  };
  Purpose purpose = Purpose::Test;

  /// Set by the planner.
  GroupTest test;
  /// Set by the planner. Whether a database should look in the worst groups for examples, which puts their keys in a
  /// query.
  bool seeks_rows_of_worst = false;

  /// The measure that has this grouping, and then those alongside.
  [[nodiscard]] std::vector<const Measure*> parts(const Measure& grouped) const;
  /// How many the test is given.
  [[nodiscard]] size_t count_metrics() const { return 1 + alongside.size() + (other ? 1 : 0); }
  /// What is measured of the other table, as a measure of its own.
  [[nodiscard]] Measure measure_of_other() const;
};

struct FailedGroup {
  /// One for each of Grouping::keys.
  std::vector<Cell> key;
  /// As the test was given them.
  std::vector<Metric> metrics;
  /// The other table lists it, and it has no rows.
  bool is_absent = false;
  double distance = 0;
  /// Its first row that fails, where rows have an order.
  std::optional<RowId> first_failed;
};

struct GroupOutcome {
  uint64_t groups = 0;
  uint64_t failed_groups = 0;
  /// Worst first, and no more than GroupReview::kMostNamed.
  std::vector<FailedGroup> worst;
  /// As a group's metrics, with the counts of all groups added up.
  std::vector<Metric> totals;
  /// Empty if the groups were tested.
  Census census;
};

/// Judges groups one by one, and keeps the worst. Its outcome does not depend on the order in which they come.
class GroupReview {
 public:
  static constexpr size_t kMostNamed = 10;

  /// The grouping must outlive it.
  explicit GroupReview(const Grouping& grouping);

  /// `metrics` are as for a GroupTest. `key` is called only for a group that may be among the worst. A group in which
  /// no table has a selected row is passed over.
  void add(std::span<const Metric> metrics, const std::function<std::vector<Cell>()>& key,
           std::optional<RowId> first_failed = std::nullopt);
  void merge(GroupReview other);
  [[nodiscard]] GroupOutcome outcome() &&;

 private:
  void add_to_totals(std::span<const Metric> metrics);
  [[nodiscard]] bool is_full() const { return found_.worst.size() == kMostNamed; }
  void keep(FailedGroup group);

  const Grouping& grouping_;
  GroupOutcome found_;
};

}  // namespace sluice

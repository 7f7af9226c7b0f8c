#pragma once

#include <optional>
#include <span>
#include <string>

#include "exec/native/job.h"
#include "exec/native/order/neighbour_log.h"
#include "exec/native/order/row_order.h"
#include "exec/native/order/word_sort.h"
#include "measure/grouping.h"
#include "measure/sequence.h"

namespace sluice {

/// For Demand::Sorted: whether a value may follow another, given how it compares with that one.
inline bool may_follow(int order, const SequenceTerms& terms) {
  return order == 0 ? !terms.strict : (order < 0) == terms.descending;
}

/// One thread's walk through sorted rows, which compares each with its neighbour.
class alignas(64) Walk {
 public:
  /// With a grouping, it judges each group too. That and the terms must outlive it.
  Walk(const SequenceTerms& terms, const RowOrder& order, const Grouping* grouping, const JobSetting& setting);

  /// As an OrderedStore::Visit.
  void take(std::span<const SortItem> rows);
  /// Ends the walk, and returns the first row that fails in each group, with its neighbour.
  NeighbourLog finish(Metric& metric, Neighbours& total);
  /// After finish(), if it has a grouping.
  GroupReview take_review() { return std::move(review_).value(); }

 private:
  void end_group();
  /// Counts the row in its group, and tells whether it has a neighbour to be compared with.
  bool count_in_group(const PlacedRow& row);
  void count_failure_in_group(RowId row);
  template <bool (Walk::*Check)(const PlacedRow&, const PlacedRow*)>
  void check_each(std::span<const SortItem> rows);
  // Each is given the row before, if there is one, and tells whether this row takes its place.
  bool check_step(const PlacedRow& row, const PlacedRow* previous);
  bool check_order(const PlacedRow& row, const PlacedRow* previous);
  bool check_range(const PlacedRow& row, const PlacedRow* previous);

  /// Counts what is wrong with the distance to a new value, and tells whether anything is.
  bool count_steps(const Point& from, const Point& to);
  void fail(RowId row, std::optional<RowId> neighbour);
  void fail_as_unlike(RowId row, std::optional<RowId> neighbour);

  const SequenceTerms& terms_;
  RowOrder order_;
  const Grouping* grouping_;
  std::optional<GroupReview> review_;
  Tally tally_;
  Neighbours found_;
  NeighbourLog first_in_groups_;

  std::string group_;
  /// Only its four counts are set.
  Metric of_group_;
  std::optional<RowId> first_failed_;
  std::optional<NeighbourLog::Pair> first_in_group_;
  /// A copy of the Entry of the row before, or empty. Among ranges, that is the first of those that reach furthest.
  std::string previous_;
  /// If its value follows a gap, the row on the other side.
  std::optional<RowId> before_gap_;
  /// The runs of consecutive integers that go on past its value.
  int64_t open_runs_ = 0;
};

}  // namespace sluice

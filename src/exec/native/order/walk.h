#pragma once

#include <optional>
#include <span>
#include <string>

#include "exec/native/job.h"
#include "exec/native/order/neighbour_log.h"
#include "exec/native/order/row_order.h"
#include "exec/native/order/word_sort.h"
#include "measure/sequence.h"

namespace sluice {

/// For Demand::Sorted: whether a value may follow another, given how it compares with that one.
inline bool may_follow(int order, const SequenceTerms& terms) {
  return order == 0 ? !terms.strict : (order < 0) == terms.descending;
}

/// One thread's walk through sorted rows, which compares each with its neighbour.
class alignas(64) Walk {
 public:
  /// The terms must outlive it.
  Walk(const SequenceTerms& terms, const RowOrder& order, const JobSetting& setting)
      : terms_(terms), order_(order), tally_(setting) {}

  /// As an OrderedStore::Visit.
  void take(std::span<const SortItem> rows);
  /// Ends the walk, and returns the first row that fails in each group, with its neighbour.
  NeighbourLog finish(Metric& metric, Neighbours& total);

 private:
  void end_group();
  void check_step(const PlacedRow& row);
  /// Counts what is wrong with the distance to a new value, and tells whether anything is.
  bool count_steps(const Point& from, const Point& to);
  void check_order(const PlacedRow& row);
  void check_range(const PlacedRow& row);
  void fail(RowId row, std::optional<RowId> neighbour);
  void fail_as_unlike(RowId row, std::optional<RowId> neighbour);

  const SequenceTerms& terms_;
  RowOrder order_;
  Tally tally_;
  Neighbours found_;
  NeighbourLog first_in_groups_;

  std::string group_;
  std::optional<NeighbourLog::Pair> first_in_group_;
  /// The row before. Among ranges, the first of those that reach furthest.
  std::optional<PlacedRow> previous_;
  /// Its texts, between calls.
  std::string first_rest_;
  std::string last_rest_;
  /// If its value follows a gap, the row on the other side.
  std::optional<RowId> before_gap_;
};

}  // namespace sluice

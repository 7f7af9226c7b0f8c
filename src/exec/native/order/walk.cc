#include "exec/native/order/walk.h"

#include "exec/native/order/steps.h"

namespace sluice {
namespace {

void keep_rest(Point& point, std::string& home) {
  if (point.rest.empty()) return;
  home = std::string(point.rest);
  point.rest = home;
}

bool are_unlike(const Point& a, const Point& b) { return a.is_value() && b.is_value() && a.family != b.family; }

const Point& any_bound_of(const PlacedRow& range) { return range.first.is_value() ? range.first : range.last; }

void keep_if_early(RowId row, RowId neighbour, std::map<RowId, RowId>& previous) {
  if (previous.size() == Neighbours::kMostKept) {
    if (row > previous.rbegin()->first) return;
    previous.erase(std::prev(previous.end()));
  }
  previous.emplace(row, neighbour);
}

}  // namespace

void Walk::end_group() {
  if (first_in_group_) first_in_groups_.add(*first_in_group_);
  first_in_group_.reset();
  previous_.reset();
  before_gap_.reset();
}

void Walk::take(std::span<const SortItem> rows) {
  const auto row_of = [this](const SortItem& item) { return order_.read(Entry(item.entry)); };
  if (const std::string_view group = row_of(rows[0]).group; !equal_short(group, group_)) {
    end_group();
    group_ = group;
  }
  switch (terms_.demand) {
    case SequenceTerms::Demand::NoGaps:
      for (const SortItem& item : rows) check_step(row_of(item));
      break;
    case SequenceTerms::Demand::Sorted:
      for (const SortItem& item : rows) check_order(row_of(item));
      break;
    case SequenceTerms::Demand::NoOverlap:
      for (const SortItem& item : rows) check_range(row_of(item));
      break;
  }
  if (!previous_) return;
  keep_rest(previous_->first, first_rest_);
  keep_rest(previous_->last, last_rest_);
}

bool Walk::count_steps(const Point& from, const Point& to) {
  if (from.family != to.family) {
    ++found_.unlike;
    return true;
  }
  const Steps steps = steps_between(from, to, terms_);
  if (steps.skipped > 0) ++found_.gaps;
  if (!steps.is_whole) ++found_.off_step;
  found_.add_missing_values(steps.skipped);
  return steps.skipped > 0 || !steps.is_whole;
}

[[gnu::always_inline]] inline void Walk::check_step(const PlacedRow& row) {
  if (previous_ && compare(previous_->first, row.first) != 0)
    before_gap_ = count_steps(previous_->first, row.first) ? std::optional(previous_->row) : std::nullopt;
  if (before_gap_) fail(row.row, before_gap_);
  previous_ = row;
}

[[gnu::always_inline]] inline void Walk::check_order(const PlacedRow& row) {
  if (previous_) {
    if (row.first.family != previous_->first.family || row.last.family != previous_->last.family) {
      fail_as_unlike(row.row, previous_->row);
    } else if (!may_follow(compare(row.last, previous_->last), terms_)) {
      fail(row.row, previous_->row);
    }
  }
  previous_ = row;
}

[[gnu::always_inline]] inline void Walk::check_range(const PlacedRow& row) {
  if (are_unlike(row.first, row.last)) {
    fail_as_unlike(row.row, std::nullopt);
    return;
  }
  const int length = compare(row.last, row.first);
  if (length < 0) {
    ++found_.reversed;
    fail(row.row, std::nullopt);
  }
  if (length <= 0) return;
  if (!previous_) {
    previous_ = row;
    return;
  }
  if (are_unlike(any_bound_of(row), any_bound_of(*previous_))) {
    fail_as_unlike(row.row, previous_->row);
    previous_ = row;
    return;
  }
  const int distance = compare(row.first, previous_->last);
  const bool follows_gap = distance > 0 && !terms_.allows_gaps;
  if (follows_gap) ++found_.gaps;
  if (follows_gap || distance < 0) fail(row.row, previous_->row);
  if (compare(row.last, previous_->last) > 0) previous_ = row;
}

void Walk::fail(RowId row, std::optional<RowId> neighbour) {
  ++tally_.failed;
  tally_.failed_rows.add(row);
  tally_.add_to_part_of(row, 1);
  if (!neighbour) return;
  keep_if_early(row, *neighbour, found_.previous);
  if (!first_in_group_ || row < first_in_group_->row) first_in_group_ = {row, *neighbour};
}

void Walk::fail_as_unlike(RowId row, std::optional<RowId> neighbour) {
  ++found_.unlike;
  fail(row, neighbour);
}

NeighbourLog Walk::finish(Metric& metric, Neighbours& total) {
  end_group();
  tally_.add_to(metric);
  total.add_counts(found_);
  for (const auto& [row, neighbour] : found_.previous) keep_if_early(row, neighbour, total.previous);
  return std::move(first_in_groups_);
}

}  // namespace sluice

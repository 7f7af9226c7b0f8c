#include "exec/native/order/walk.h"

#include "exec/native/keys/encode.h"
#include "exec/native/order/steps.h"

namespace sluice {
namespace {

bool is_open(Family bound) { return bound == Family::Missing || bound == Family::OpenEnd; }

bool are_unlike(Family a, Family b) { return a != b && !is_open(a) && !is_open(b); }

Family family_of_range(const PlacedRow& range) {
  return is_open(range.first.family) ? range.last.family : range.first.family;
}

void keep_if_early(RowId row, RowId neighbour, std::map<RowId, RowId>& previous) {
  if (previous.size() == Neighbours::kMostKept) {
    if (row > previous.rbegin()->first) return;
    previous.erase(std::prev(previous.end()));
  }
  previous.emplace(row, neighbour);
}

}  // namespace

Walk::Walk(const SequenceTerms& terms, const RowOrder& order, const Grouping* grouping, const JobSetting& setting)
    : terms_(terms), order_(order), grouping_(grouping), tally_(setting) {
  if (grouping != nullptr) review_.emplace(*grouping);
}

void Walk::count_failure_in_group(RowId row) {
  ++of_group_.failed;
  first_failed_ = std::min(row, first_failed_.value_or(row));
}

[[gnu::always_inline]] inline bool Walk::count_in_group(const PlacedRow& row) {
  if (row.first.family == Family::Unasserted) {
    ++of_group_.missing;
    return false;
  }
  ++of_group_.asserted;
  if (row.first.family != Family::Unreadable) return true;
  ++of_group_.unreadable;
  count_failure_in_group(row.row);
  return false;
}

template <bool (Walk::*Check)(const PlacedRow&, const PlacedRow*)>
void Walk::check_each(std::span<const SortItem> rows) {
  constexpr size_t kAhead = 8;
  char* const kept = previous_.empty() ? nullptr : previous_.data();
  // It is quicker to read a row again than to copy it.
  char* before = kept;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i + kAhead < rows.size()) __builtin_prefetch(rows[i + kAhead].entry);
    const PlacedRow row = order_.read(Entry(rows[i].entry));
    if (!count_in_group(row)) continue;
    const PlacedRow previous = order_.read(Entry(before != nullptr ? before : rows[i].entry));
    if ((this->*Check)(row, before != nullptr ? &previous : nullptr)) before = rows[i].entry;
  }
  if (before != kept) previous_.assign(before, Entry(before).size());
}

void Walk::end_group() {
  if (review_ && of_group_.selected() > 0)
    review_->add({&of_group_, 1}, [this] { return decode_key(group_, grouping_->keys); }, first_failed_);
  for (uint64_t* count : {&of_group_.asserted, &of_group_.failed, &of_group_.missing, &of_group_.unreadable})
    *count = 0;
  first_failed_.reset();
  if (first_in_group_) first_in_groups_.add(*first_in_group_);
  first_in_group_.reset();
  previous_.clear();
  before_gap_.reset();
}

void Walk::take(std::span<const SortItem> rows) {
  if (const std::string_view group = order_.read(Entry(rows[0].entry)).group; !equal_short(group, group_)) {
    end_group();
    group_ = group;
  }
  switch (terms_.demand) {
    case SequenceTerms::Demand::NoGaps:
      check_each<&Walk::check_step>(rows);
      break;
    case SequenceTerms::Demand::Sorted:
      check_each<&Walk::check_order>(rows);
      break;
    case SequenceTerms::Demand::NoOverlap:
      check_each<&Walk::check_range>(rows);
      break;
  }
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

[[gnu::always_inline]] inline bool Walk::check_step(const PlacedRow& row, const PlacedRow* previous) {
  if (previous != nullptr && compare(previous->first, row.first) != 0) {
    before_gap_.reset();
    if (open_runs_ == 0 && count_steps(previous->first, row.first)) before_gap_ = previous->row;
  }
  if (row.first.run_end != RunEnd::Neither) open_runs_ += row.first.run_end == RunEnd::First ? 1 : -1;
  if (before_gap_) fail(row.row, before_gap_);
  return true;
}

[[gnu::always_inline]] inline bool Walk::check_order(const PlacedRow& row, const PlacedRow* previous) {
  if (previous == nullptr) return true;
  if (row.first.family != previous->first.family || row.last.family != previous->last.family) {
    fail_as_unlike(row.row, previous->row);
  } else if (!may_follow(compare(row.last, previous->last), terms_)) {
    fail(row.row, previous->row);
  }
  return true;
}

[[gnu::always_inline]] inline bool Walk::check_range(const PlacedRow& row, const PlacedRow* previous) {
  if (are_unlike(row.first.family, row.last.family)) {
    fail_as_unlike(row.row, std::nullopt);
    return false;
  }
  const int length = compare(row.last, row.first);
  if (length < 0) {
    ++found_.reversed;
    fail(row.row, std::nullopt);
  }
  if (length <= 0) return false;
  if (previous == nullptr) return true;
  if (are_unlike(family_of_range(row), family_of_range(*previous))) {
    fail_as_unlike(row.row, previous->row);
    return true;
  }
  const int distance = compare(row.first, previous->last);
  const bool follows_gap = distance > 0 && !terms_.allows_gaps;
  if (follows_gap) ++found_.gaps;
  if (follows_gap || distance < 0) fail(row.row, previous->row);
  return compare(row.last, previous->last) > 0;
}

void Walk::fail(RowId row, std::optional<RowId> neighbour) {
  ++tally_.failed;
  count_failure_in_group(row);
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

#include "exec/native/groups/group_counts.h"

#include <algorithm>
#include <cstring>

#include "exec/native/job.h"

namespace sluice {

GroupCounts::GroupCounts(const Measure& measure, uint64_t memory) : measure_(measure) {
  static_assert(kPassed == kTrue && kSkipped == std::tuple_size_v<decltype(by_outcome_)>);
  if (needs_values(measure)) state_ = measure.as<Aggregate>()->new_state(memory);
}

bool GroupCounts::needs_values(const Measure& measure) {
  const auto* aggregate = measure.as<Aggregate>();
  return aggregate != nullptr && aggregate->statistic != &count_statistic();
}

void GroupCounts::grow_to(size_t groups) {
  if (groups <= size()) return;
  by_outcome_[kPassed].resize(groups);
  if (state_) state_->grow_to(groups);
}

void GroupCounts::add(const RowsOfGroups& rows) {
  const size_t count = rows.groups.size();
  const size_t passes = count_bytes(rows.outcomes, count, kTrue);
  uint64_t* passed = by_outcome_[kPassed].data();
  const GroupId* groups = rows.groups.data();
  const uint8_t* outcomes = rows.outcomes;
  if (passes == count) {
    for (size_t row = 0; row < count; ++row) ++passed[groups[row]];
  } else {
    for (size_t row = 0; row < count; ++row) {
      if (outcomes[row] == kTrue) ++passed[groups[row]];
    }
    if (passes + count_bytes(rows.outcomes, count, kSkipped) < count) add_all_but_passes(rows);
  }
  if (state_) state_->update({.values = rows.values, .take = rows.outcomes, .size = count}, rows.groups);
}

void GroupCounts::add_all_but_passes(const RowsOfGroups& rows) {
  const uint8_t* end = rows.outcomes + rows.groups.size();
  for (const Truth outcome : {kFalse, kUnknown, kUndecidable}) {
    const auto next_from = [&](const uint8_t* at) {
      return static_cast<const uint8_t*>(std::memchr(at, outcome, end - at));
    };
    const uint8_t* at = next_from(rows.outcomes);
    if (at == nullptr) continue;
    const bool fails = outcome != kUnknown;
    by_outcome_[outcome].resize(size());
    if (fails) first_failed_.resize(size(), kNoRow);
    for (; at != nullptr; at = next_from(at + 1)) {
      const size_t row = at - rows.outcomes;
      const GroupId group = rows.groups[row];
      ++by_outcome_[outcome][group];
      if (fails)
        first_failed_[group] = std::min(first_failed_[group], rows.ids != nullptr ? rows.ids[row] : rows.first + row);
    }
  }
}

void GroupCounts::merge(const GroupCounts& other, std::span<const GroupId> theirs, std::span<const GroupId> ours) {
  for (size_t outcome = 0; outcome < by_outcome_.size(); ++outcome) {
    if (other.by_outcome_[outcome].empty()) continue;
    std::vector<uint64_t>& counts = by_outcome_[outcome];
    counts.resize(size());
    for (size_t i = 0; i < theirs.size(); ++i) counts[ours[i]] += other.count(outcome, theirs[i]);
  }
  if (!other.first_failed_.empty()) {
    first_failed_.resize(size(), kNoRow);
    for (size_t i = 0; i < theirs.size(); ++i)
      first_failed_[ours[i]] = std::min(first_failed_[ours[i]], other.first_failed(theirs[i]).value_or(kNoRow));
  }
  if (state_) state_->merge(*other.state_, theirs, ours);
}

void GroupCounts::read(GroupId group, Metric& metric) {
  const uint64_t passed = count(kTrue, group);
  const uint64_t refuted = count(kFalse, group);
  metric.unreadable = count(kUndecidable, group);
  metric.failed = refuted + metric.unreadable;
  metric.asserted = passed + metric.failed;
  metric.missing = count(kUnknown, group);
  if (state_) {
    metric.own = state_->finish(group);
  } else if (measure_.is<Aggregate>()) {
    metric.own = Figure(Value::integer(passed));
  } else if (measure_.is<Uniqueness>()) {
    metric.own = Clashes{.duplicate_count = refuted};
  }
}

}  // namespace sluice
